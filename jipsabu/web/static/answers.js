// What an answer does once it is on the page: sources, charts and the query panel.

import { byId, make, onClick } from "./controls.js";
import { call, explain } from "./requests.js";

async function fill(element, url) {
  try {
    element.innerHTML = await (await call(url)).text();
    return true;
  } catch (error) {
    element.replaceChildren(make("p", { className: "muted" }, explain(error)));
    return false;
  }
}

// `toggle` does not bubble, so it is caught on the way down.
document.addEventListener(
  "toggle",
  async ({ target }) => {
    const text = target.open && target.querySelector(":scope > [data-load]");
    if (text && (await fill(text, text.dataset.load))) delete text.dataset.load;
  },
  true,
);

const charts = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      charts.unobserve(target);
      const width = Math.min(Math.max(target.clientWidth, 240), 1600);
      fill(target, `${target.dataset.chart}?width=${width}`);
    }
  },
  { rootMargin: "1200px" },
);

const panel = byId("queries");
let opener;

function listQueries() {
  const entries = [...document.querySelectorAll("[data-sql]")].map((button) => {
    const question = button.closest(".answer").previousElementSibling?.querySelector(".bubble");
    const copy = make("button", { className: "button small", type: "button" }, "복사");
    const sql = make("pre", {}, button.dataset.sql);
    const entry = make("li", { ariaCurrent: String(button === opener) }, make("h3", {}, question?.textContent ?? ""), copy, sql);
    entry.dataset.copyScope = copy.dataset.copy = sql.dataset.copyText = "";
    return entry;
  });
  panel.querySelector("ol").replaceChildren(...entries);
}

function closeQueries() {
  panel.hidden = true;
  opener.focus();
}

onClick("[data-sql]", (button) => {
  opener = button;
  for (const one of document.querySelectorAll(".panel")) one.hidden = one !== panel;
  listQueries();
  panel.querySelector("[aria-current=true]").scrollIntoView({ block: "nearest" });
  panel.querySelector("[data-close-queries]").focus();
});
onClick("[data-close-queries]", closeQueries);
addEventListener("keydown", (event) => event.key === "Escape" && !panel.hidden && closeQueries());

/** Call for each element that joins the page. */
export function activate(element) {
  element.querySelectorAll("[data-chart]").forEach((figure) => charts.observe(figure));
  if (!panel.hidden) listQueries();
}
