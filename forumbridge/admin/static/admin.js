// Comforts only: every page works without this script.

const language = document.documentElement.lang;
const locale = navigator.languages.find((tag) => tag.startsWith(language)) ?? language;
const localTime = new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "short" });
for (const time of document.querySelectorAll("time[datetime]")) {
  const text = localTime.format(new Date(time.dateTime));
  time["local" in time.dataset ? "textContent" : "title"] = text;
}

document.querySelector("[aria-invalid=true]")?.focus();

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const source = document.getElementById(button.dataset.copy);
  source.select();
  try {
    await navigator.clipboard.writeText(source.value);
  } catch {
    // Browsers keep the clipboard from pages served over plain HTTP.
    if (!document.execCommand("copy")) return;
  }
  button.dataset.label ??= button.textContent;
  button.textContent = button.dataset.copied;
  setTimeout(() => (button.textContent = button.dataset.label), 2000);
});

// Asking the board can take a while: show it, and drop a second click meanwhile.
document.addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.getAttribute("method") !== "post") return;
  if (event.target.querySelector("[aria-busy=true]")) event.preventDefault();
  else event.submitter?.setAttribute("aria-busy", "true");
});
addEventListener("pageshow", () => {
  for (const button of document.querySelectorAll("button[aria-busy]")) {
    button.removeAttribute("aria-busy");
  }
});

// A page that answers a form would be posted again by Back or Reload, or give the browser's error.
history.replaceState(history.state, "", location.href);

// What was typed outlasts a login that has ended. It stays in this tab, and holds no password.
const typedFields = (form) =>
  [...form.querySelectorAll("textarea[name], input[name][type=text], input[name][type=url]")];
const isLoginPage = document.querySelector("[data-login]") !== null;
document.addEventListener("submit", ({ target: form }) => {
  if (isLoginPage || form.getAttribute("method") !== "post") return;
  const values = typedFields(form).map((field) => [field.name, field.value]);
  sessionStorage.typed = JSON.stringify({ page: location.pathname, values });
});
if (sessionStorage.typed) {
  const typed = JSON.parse(sessionStorage.typed);
  if (isLoginPage) {
    sessionStorage.typed = JSON.stringify({ ...typed, interrupted: true });
  } else {
    sessionStorage.removeItem("typed");
    const values = new Map(typed.interrupted && typed.page === location.pathname ? typed.values : []);
    for (const field of typedFields(document)) field.value = values.get(field.name) ?? field.value;
  }
}
