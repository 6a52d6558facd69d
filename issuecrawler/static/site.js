// Small conveniences. Every page works without them.

export async function fetchPage(url, options) {
  const response = await fetch(url, options);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  return { response, page };
}

// While a page has something [data-changing], its [data-live] parts are kept up to date. Buttons
// stand outside those parts, so that no refresh takes away a click or the keyboard's focus.
async function refresh() {
  const { response, page } = await fetchPage(location.pathname + location.search);
  if (response.redirected || response.status === 404) return location.replace(response.url);
  if (!response.ok) return;
  const [ours, theirs] = [document, page].map((root) => [...root.querySelectorAll("[data-live]")]);
  if (ours.map((part) => part.id).join() !== theirs.map((part) => part.id).join()) {
    return document.querySelector("main").replaceWith(page.querySelector("main"));
  }
  ours.forEach((part, n) => part.isEqualNode(theirs[n]) || part.replaceWith(theirs[n]));
}

function keepFresh() {
  if (!document.querySelector("[data-changing]")) return;
  // A server that is restarting is simply asked again.
  setTimeout(() => (document.hidden ? keepFresh() : refresh().catch(() => {}).then(keepFresh)), 700);
}
keepFresh();

// Text copied from a web page or a document hides its addresses behind words. Paste them too.
document.addEventListener("paste", (event) => {
  const field = event.target;
  if (!field.matches?.("[data-keeps-links]")) return;
  const text = event.clipboardData.getData("text/plain");
  const copied = new DOMParser().parseFromString(event.clipboardData.getData("text/html"), "text/html");
  const links = [...copied.querySelectorAll("a[href^='http' i]")].map((a) => a.getAttribute("href"));
  const hidden = [...new Set(links)].filter((link) => !text.includes(link));
  if (!hidden.length) return;
  event.preventDefault();
  field.setRangeText([text, ...hidden, ""].join("\n"), field.selectionStart, field.selectionEnd, "end");
});

document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-ticks-all]")) return;
  for (const box of target.closest("table").querySelectorAll("tbody [type=checkbox]")) {
    box.checked = target.checked;
  }
});

for (const part of document.querySelectorAll("[data-with-script], [data-without-script]")) {
  part.hidden = part.matches("[data-without-script]");
}

document.addEventListener("click", async ({ target }) => {
  if (target.matches("[data-prints]")) print();
  if (target.matches("[data-copies]")) {
    const text = document.getElementById(target.dataset.copies);
    getSelection().selectAllChildren(text);
    // Without HTTPS there is no clipboard, and the text stays selected.
    await navigator.clipboard?.writeText(text.textContent).then(() => (target.textContent = "Copied"));
  }
});

for (const zones of document.querySelectorAll("[data-own-zone] select")) {
  const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if ([...zones.options].some(({ value }) => value === own)) zones.value = own;
}

// A link inside [data-swaps] changes only that part of the page, so the eye can stay where it is.
document.addEventListener("click", async (event) => {
  const link = event.target.closest("[data-swaps] nav a");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const { page } = await fetchPage(link.href), part = link.closest("[data-swaps]");
  part.replaceWith(page.getElementById(part.id) ?? part);
  document.getElementById(link.id)?.focus({ preventScroll: true });
  history.replaceState(null, "", link.href);
});

// A file that is too large is refused before it is sent.
document.addEventListener("change", ({ target }) => {
  const most = Number(target.dataset.mostMegabytes);
  if (!most) return;
  const size = [...target.files].reduce((sum, file) => sum + file.size, 0);
  target.setCustomValidity(size > most * 1e6 ? `An upload may have ${most} MB here.` : "");
  target.reportValidity();
});

// A form that comes back with errors starts at the first of them.
const invalid = document.querySelector("[aria-invalid=true]");
invalid?.closest("details")?.setAttribute("open", "");
invalid?.focus();
