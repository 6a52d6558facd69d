// A map on the screen: finding, highlighting, switching groups off, and asking for evidence.

import { Zoom } from "./zoom.js";

const REACH = 6; // pixels within which a click meets a thin link

export class MapView {
  #off = new Set();
  #actors;
  #links;
  #svg;
  #found;
  #lit;

  constructor(figure, ask) {
    this.figure = figure;
    this.zoom = new Zoom(figure);
    // Not pointerover: that also comes when the page scrolls to a focused actor under a still mouse.
    for (const type of ["pointermove", "focusin"]) {
      figure.addEventListener(type, ({ target }) => this.#highlight(target.closest(".actor") ?? this.#found));
    }
    figure.addEventListener("pointerleave", () => this.#highlight(this.#svg.querySelector(".actor:focus") ?? this.#found));
    figure.addEventListener("focusin", ({ target }) => target.matches(".actor:focus-visible") && this.zoom.centre(target));
    figure.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && event.target.matches("g.actor")) ask({ name: event.target.dataset.actor });
    });
    figure.addEventListener("click", (event) => this.#click(event, ask));
    figure.querySelector("#find").addEventListener("input", ({ target }) => this.#find(target.value));
    this.attach();
  }

  // Take up the sheet that is in the page now.
  attach() {
    this.#svg = this.figure.querySelector("svg.sheet");
    this.#actors = new Map([...this.#svg.querySelectorAll(".actor")].map((one) => [one.dataset.actor, one]));
    this.#links = [...this.#svg.querySelectorAll("[data-target]")].map((line) => ({
      line,
      ends: [line.parentNode.dataset.source, line.dataset.target].map((name) => this.#actors.get(name)),
    }));
    for (const actor of this.#actors.values()) actor.setAttribute("tabindex", 0);
    this.figure.querySelector("#drawn").replaceChildren(...[...this.#actors.keys()].sort().map((name) => new Option(name)));
    this.figure.querySelector("#groups").replaceChildren(...[...this.#svg.querySelectorAll("[data-legend]")].map((symbol) => this.#toggle(symbol)));
    this.#found = this.#actors.get(this.#found?.dataset.actor);
    this.zoom.attach(this.#svg);
    this.#hide();
    this.#highlight(this.#found);
  }

  #toggle(symbol) {
    const [group, label, box] = [symbol.dataset.legend, document.createElement("label"), document.createElement("input")];
    Object.assign(box, { type: "checkbox", checked: !this.#off.has(group) });
    box.style.accentColor = symbol.getAttribute("fill");
    box.addEventListener("change", () => {
      this.#off[box.checked ? "delete" : "add"](group);
      this.#hide();
    });
    label.append(box, group);
    return label;
  }

  #hide() {
    const isOff = (actor) => this.#off.has(actor.dataset.group);
    for (const actor of this.#actors.values()) actor.classList.toggle("off", isOff(actor));
    for (const { line, ends } of this.#links) line.classList.toggle("off", ends.some(isOff));
  }

  #highlight(actor) {
    if (actor === this.#lit) return;
    this.#lit = actor;
    for (const lit of this.#svg.querySelectorAll(".lit")) lit.classList.remove("lit");
    this.#svg.classList.toggle("dimmed", Boolean(actor));
    const own = this.#links.filter(({ ends }) => ends.includes(actor));
    for (const part of [actor, ...own.flatMap(({ line, ends }) => [line, ...ends])]) part?.classList.add("lit");
  }

  #find(text) {
    const words = text.trim().toLowerCase();
    const holds = (actor) => words && actor.querySelector("title").textContent.toLowerCase().includes(words);
    this.#found = this.#actors.get(text) ?? [...this.#actors.values()].find(holds);
    this.figure.querySelector("#find").ariaInvalid = Boolean(words && !this.#found);
    this.#highlight(this.#found);
    if (this.#found) this.zoom.centre(this.#found, Math.sqrt(this.#actors.size / 60));
  }

  #click(event, ask) {
    const button = event.target.closest("[data-zoom]"), actor = event.target.closest(".actor");
    if (button) return this.zoom.by(Number(button.dataset.zoom));
    // With a modifier key, a name leads to its site as it does in the downloaded map.
    if (!this.#svg.contains(event.target) || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (this.zoom.wasDragged) return;
    if (actor) return ask({ name: actor.dataset.actor });
    const line = this.#linkNear(event.clientX, event.clientY);
    if (line) ask({ source: line.parentNode.dataset.source, target: line.dataset.target });
  }

  #linkNear(x, y) {
    for (let turn = 0; turn < REACH ** 2 * 3; turn++) {
      const far = Math.sqrt(turn / 3), angle = turn * 2.4;
      const met = document.elementFromPoint(x + far * Math.cos(angle), y + far * Math.sin(angle));
      if (met?.matches(this.#found ? "[data-target].lit" : "[data-target]")) return met;
    }
  }
}
