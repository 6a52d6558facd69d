// A network's first page: the Tuner that the map follows, the evidence panel, and PNG.

import { MapView } from "./map.js";
import { fetchPage } from "./site.js";

const PNG_DOTS_PER_MM = 12; // about 300 to the inch
const PNG_MOST_DOTS = 8000;
const $ = (selector) => document.querySelector(selector);

async function showEvidence(url) {
  const { page } = await fetchPage(url);
  const parts = page.querySelectorAll("#evidence, #curate");
  if (!parts.length) return location.assign(url);
  $("#panel > div").replaceChildren(...parts);
  for (const field of $("#panel").querySelectorAll("[name=next]")) field.value = location.pathname + location.search;
  $("#panel").open || $("#panel").showModal();
  $("#panel").scrollTo(0, 0);
}

function setUpPanel({ actorPage, edgePage }) {
  $("#panel").addEventListener("click", (event) => {
    if (event.target === event.currentTarget) return $("#panel").close();
    const link = event.target.closest("a");
    if (link?.origin === location.origin && [actorPage, edgePage].includes(link.pathname)) {
      event.preventDefault();
      showEvidence(link.href);
    }
  });
  return (what) => showEvidence(`${"name" in what ? actorPage : edgePage}?${new URLSearchParams({ ...what, authority: $("#authority").value })}`);
}

// One request is under way at a time, and only the latest of those that wait is made.
function inTurn() {
  let waiting, isBusy = false;
  return async (work) => {
    waiting = work;
    if (isBusy) return;
    isBusy = true;
    try {
      while (waiting) {
        const due = waiting;
        waiting = null;
        await due();
      }
    } finally {
      isBusy = false;
    }
  };
}

function setUpTuner(view) {
  const [slider, next] = [$("#authority"), inTurn()];
  const showColumn = () => {
    const column = $(".chart [aria-pressed=true]");
    column.parentNode.scrollLeft = column.offsetLeft - column.parentNode.clientWidth / 2;
  };

  async function preview(authority) {
    const query = new URLSearchParams({ ...Object.fromEntries(new URLSearchParams(location.search)), authority });
    const response = await fetch(`${view.figure.dataset.file}?${query}`);
    const sheet = new DOMParser().parseFromString(await response.text(), "image/svg+xml").querySelector("svg.sheet");
    if (!sheet) return;
    $("#sheet").replaceChildren(sheet);
    view.attach();
  }

  async function keep(authority) {
    const body = new FormData(slider.form), focused = document.activeElement.id;
    body.set("authority", authority);
    // An owner's threshold is saved. A visitor's stands only in the address.
    const isOwn = slider.form.method === "post", own = `${slider.form.action}?${new URLSearchParams(body)}`;
    const { page } = await (isOwn ? fetchPage(slider.form.action, { method: "POST", body }) : fetchPage(own));
    if (!isOwn) history.replaceState(null, "", own);
    if (!page.querySelector("#sheet")) return location.reload();
    for (const part of page.querySelectorAll("[data-tuned]")) document.getElementById(part.id).replaceWith(part);
    document.getElementById(focused)?.focus({ preventScroll: true });
    view.attach();
    showColumn();
  }

  function move(authority, work) {
    slider.value = $("#tuner output").value = authority;
    next(() => work(authority));
  }
  slider.addEventListener("input", () => move(slider.value, preview));
  slider.addEventListener("change", () => move(slider.value, keep));
  $("#tuner").addEventListener("submit", (event) => {
    event.preventDefault();
    move(event.submitter.value || slider.value, keep);
  });
  showColumn();
}

async function savePng(form) {
  const response = await fetch(`${form.action}?${new URLSearchParams(new FormData(form))}`);
  const svg = await response.blob(), image = new Image();
  image.src = URL.createObjectURL(svg);
  await image.decode();
  const millimetres = [image.width, image.height].map((pixels) => (pixels * 25.4) / 96);
  const density = Math.min(PNG_DOTS_PER_MM, PNG_MOST_DOTS / Math.max(...millimetres));
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = millimetres.map((side) => Math.round(side * density));
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  const href = URL.createObjectURL(await new Promise((done) => canvas.toBlob(done)));
  const download = `${document.title.split(" · ")[0]} ${form.elements.map.value}.png`;
  Object.assign(document.createElement("a"), { href, download }).click();
}

if ($("#map")) {
  setUpTuner(new MapView($("#map"), setUpPanel($("#map").dataset)));
  $("#look").addEventListener("change", () => $("#look").submit());
  $("#png").addEventListener("click", () => savePng($("#save-map")));
}
