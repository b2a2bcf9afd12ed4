// The case as a card that is corrected in place: on 내 정보, and in a panel beside the conversation.

import { byId, confirmed, make, onClick, toast } from "./controls.js";
import { base, call, explain } from "./requests.js";

const card = byId("facts");
const panel = byId("case");
let opener;

const rowOf = (key) => [...card.querySelectorAll(".fact")].find((row) => row.dataset.key === key);

/** Resolves to whether the card now shows what is stored. */
async function load() {
  try {
    card.innerHTML = await (await call(`${base}/page/case`)).text();
    return true;
  } catch (error) {
    card.replaceChildren(make("p", { className: "problem" }, explain(error)));
    return false;
  }
}

/** Call when a turn is stored. A correction that is being typed is left alone. */
export function refreshCase() {
  if (!panel.hidden && !card.querySelector("form:not([hidden])")) load();
}

onClick("[data-edit]", (button) => {
  const form = button.closest(".fact").querySelector("form");
  form.hidden = false;
  form.elements.value.focus();
  form.elements.value.select?.();
});

card.addEventListener("reset", ({ target: form }) => {
  form.hidden = form.querySelector(".problem").hidden = true;
  form.closest(".fact").querySelector("[data-edit]").focus();
});

card.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const { key } = form.closest(".fact").dataset;
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  try {
    await call(`${base}/api/case/${encodeURIComponent(key)}`, { method: "PUT", json: { value: form.elements.value.value } });
  } catch (error) {
    form.ariaBusy = "false";
    return Object.assign(form.querySelector(".problem"), { textContent: explain(error), hidden: false });
  }
  await load();
  rowOf(key)?.focus();
  toast("고쳤습니다. 다음 답변부터 반영됩니다.");
});

onClick("[data-erase]", async (button) => {
  if (button.disabled || (button.dataset.ask && !(await confirmed(button.dataset.ask)))) return;
  button.disabled = true;
  try {
    await call(`${base}/api/case${button.dataset.erase}`, { method: "DELETE" });
    toast("지웠습니다.");
  } catch (error) {
    toast(explain(error));
  }
  await load();
  card.focus({ preventScroll: true });
});

function close() {
  panel.hidden = true;
  opener.focus();
}

onClick("[data-case]", async (button) => {
  opener = button;
  for (const one of document.querySelectorAll(".panel")) one.hidden = one !== panel;
  panel.querySelector("[data-close-case]").focus();
  if (!(await load()) || !button.dataset.case) return;
  const row = rowOf(button.dataset.case);
  if (row) row.focus();
  else toast("따로 보관하고 있지 않은 내용입니다. 다르다면 대화에서 알려 주세요.");
});
onClick("[data-close-case]", close);
addEventListener("keydown", (event) => event.key === "Escape" && panel?.hidden === false && !byId("confirm").open && close());
