// What every page has: the drawer, confirmations, copying, and forms that call the API.

import { base, call, explain, pause } from "./requests.js";

export const byId = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function onClick(selector, handle) {
  document.addEventListener("click", (event) => {
    const target = event.target.closest(selector);
    if (target) handle(target);
  });
}

let toastTimer;
export function toast(text) {
  byId("toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("toast").replaceChildren(), 2000 + text.length * 80);
}

export function confirmed(question) {
  const dialog = byId("confirm");
  byId("confirm-text").textContent = question;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((settle) => (dialog.onclose = () => settle(dialog.returnValue === "yes")));
}

function toggleDrawer() {
  const open = document.body.classList.toggle("drawer-open");
  byId("menu").ariaExpanded = String(open);
  document.querySelector(".stage").inert = open;
  (open ? byId("side").querySelector("[data-drawer]") : byId("menu")).focus();
}

const closeDrawer = () => document.body.classList.contains("drawer-open") && toggleDrawer();
onClick("[data-drawer]", toggleDrawer);
addEventListener("keydown", (event) => event.key === "Escape" && !byId("confirm").open && closeDrawer());
matchMedia("(min-width: 900px)").addEventListener("change", closeDrawer);
onClick("[data-print]", () => print());

onClick("[data-copy]", async (button) => {
  const source = button.closest("[data-copy-scope]").querySelector("[data-copy-text]");
  try {
    await navigator.clipboard.writeText(source.textContent);
    toast("복사했습니다.");
  } catch {
    // The clipboard API is absent over plain HTTP.
    getSelection().selectAllChildren(source);
    toast(document.execCommand("copy") ? "복사했습니다." : "선택된 글을 길게 눌러 복사해 주세요.");
  }
});

// <form data-api="METHOD /path" data-confirm="…" data-then="remove | /path" data-done="toast">; by default the page reloads.
// With data-fields="id" it sends another form's fields.
document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.api) return;
  event.preventDefault();
  if (form.ariaBusy === "true" || (form.dataset.confirm && !(await confirmed(form.dataset.confirm)))) return;
  const [method, path] = form.dataset.api.split(" ");
  const fields = new FormData(form.dataset.fields ? byId(form.dataset.fields) : form);
  const token = form.querySelector("[data-bearer]")?.value;
  const options = { method, headers: token ? { Authorization: `Bearer ${token}` } : {} };
  if (fields.has("file")) options.body = fields;
  else if (method === "POST") options.json = Object.fromEntries(fields);
  form.ariaBusy = "true";
  try {
    await call(base + path, options);
  } catch (error) {
    form.ariaBusy = "false";
    return toast(explain(error));
  }
  form.reset();
  if (form.dataset.done) {
    toast(form.dataset.done);
    form.remove();
  } else if (form.dataset.then === "remove") form.closest("li").remove();
  else if (form.dataset.then) location.assign(base + form.dataset.then);
  else location.reload();
});

// An element with data-refresh="seconds" is kept up to date while its tab is in view.
async function keepFresh(id) {
  let last = byId(id).outerHTML;
  while (byId(id)?.dataset.refresh) {
    await pause(byId(id).dataset.refresh * 1000);
    if (document.hidden) continue;
    const response = await fetch(location.href).catch(() => null);
    if (response?.status === 401) return location.reload();
    if (!response?.ok) continue;
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById(id);
    if (fresh && fresh.outerHTML !== last) {
      last = fresh.outerHTML;
      byId(id).replaceWith(fresh);
    }
  }
}
document.querySelectorAll("[data-refresh]").forEach((element) => keepFresh(element.id));
