// Comforts only: every page works without this script.

// Back and Reload ask for the form afresh. What was typed waits in this tab, and the server draws
// it again, since a die may have more faces than a fresh form.
const selector = "form[data-draft]";
const key = `draft ${location.pathname}`;
let isWorthKeeping = document.querySelector("form[data-draft=typed]") !== null;

document.addEventListener("input", () => (isWorthKeeping = true));
document.addEventListener("submit", ({ submitter }) => {
  if (submitter?.name !== "confirm") return;
  isWorthKeeping = false;
  sessionStorage.removeItem(key);
});
addEventListener("pagehide", () => {
  const form = document.querySelector(selector);
  if (!form || !isWorthKeeping) return;
  const typed = [...new FormData(form)].filter(([, value]) => typeof value === "string");
  sessionStorage[key] = new URLSearchParams(typed);
});

async function restore(form) {
  const body = new URLSearchParams(sessionStorage[key]);
  body.set("csrf_token", form.elements.csrf_token.value);
  body.set("keep_typing", "1");
  const html = await fetch(form.action, { method: "POST", body, redirect: "error" })
    .then((response) => response.text())
    .catch(() => "");
  const drawn = new DOMParser().parseFromString(html, "text/html").querySelector(selector);
  if (drawn && !isWorthKeeping) form.replaceWith(drawn);
}

const fresh = document.querySelector("form[data-draft=fresh]");
if (fresh && sessionStorage[key]) {
  if (performance.getEntriesByType("navigation")[0]?.type === "navigate") {
    sessionStorage.removeItem(key);
  } else {
    restore(fresh);
  }
}
