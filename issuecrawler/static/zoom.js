// Zooming and panning a sheet, by its viewBox.

const MOST = 24;

export class Zoom {
  #x = 0.5; // the middle of what shows, as a share of the whole sheet
  #y = 0.5;
  #scale = 1;
  #whole;
  #svg;
  wasDragged = false;

  constructor(frame) {
    // The wheel alone must go on scrolling the page. A pinch on a touchpad comes with ctrlKey.
    frame.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.by(Math.exp(-Math.max(-40, Math.min(40, event.deltaY)) / 100), event);
    }, { passive: false });
    frame.addEventListener("pointerdown", (event) => this.#drag(event));
    frame.addEventListener("dragstart", (event) => event.preventDefault());
  }

  attach(svg) {
    const { width, height } = svg.viewBox.baseVal;
    [this.#svg, this.#whole] = [svg, { width, height }];
    this.#show();
  }

  by(factor, around) {
    const [across, down] = around ? this.#offset(around.clientX, around.clientY) : [0, 0];
    const scale = Math.max(1, Math.min(MOST, this.#scale * factor));
    this.#x += across * (1 / this.#scale - 1 / scale);
    this.#y += down * (1 / this.#scale - 1 / scale);
    this.#scale = scale;
    this.#show();
  }

  centre(element, least = 1) {
    const box = element.getBoundingClientRect();
    const [across, down] = this.#offset(box.x + box.width / 2, box.y + box.height / 2);
    this.#x += across / this.#scale;
    this.#y += down / this.#scale;
    this.#scale = Math.max(least, this.#scale);
    this.#show();
  }

  #offset(x, y) {
    const box = this.#svg.getBoundingClientRect();
    return [(x - box.x) / box.width - 0.5, (y - box.y) / box.height - 0.5];
  }

  #drag(start) {
    this.wasDragged = false;
    if (this.#scale === 1 || start.button || !this.#svg.contains(start.target)) return;
    const [x, y, box, done] = [this.#x, this.#y, this.#svg.getBoundingClientRect(), new AbortController()];
    addEventListener("pointermove", (event) => {
      const [across, down] = [event.clientX - start.clientX, event.clientY - start.clientY];
      this.wasDragged ||= Math.hypot(across, down) > 4;
      this.#x = x - across / box.width / this.#scale;
      this.#y = y - down / box.height / this.#scale;
      this.#show();
    }, done);
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => done.abort(), done);
  }

  #show() {
    const half = 0.5 / this.#scale, { width, height } = this.#whole;
    [this.#x, this.#y] = [this.#x, this.#y].map((at) => Math.max(half, Math.min(1 - half, at)));
    const box = [(this.#x - half) * width, (this.#y - half) * height, 2 * half * width, 2 * half * height];
    this.#svg.setAttribute("viewBox", box.join(" "));
    this.#svg.classList.toggle("zoomed", this.#scale > 1);
  }
}
