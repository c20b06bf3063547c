// Comforts for a person in a browser. The board works without them.
"use strict";

const NEWS_EVERY_MS = 1000;
const box = document.getElementById("text_editor_textarea");

function landOnThePost() {
  const link = document.getElementById("onward");
  if (!link) return;
  sessionStorage.setItem("just-posted", "yes");
  // The link itself leads to the topic's last page, which a quick answer may already have opened.
  location.replace(link.hash ? `/viewtopic?p=${link.hash.slice(1)}` : link.href);
}

function offerExamples() {
  for (const button of document.querySelectorAll(".examples button")) {
    button.addEventListener("click", () => {
      const before = box.value.slice(0, box.selectionEnd);
      const gap = before && !/\s$/.test(before) ? "\n" : "";
      box.setRangeText(gap + button.textContent, before.length, before.length, "end");
      box.dispatchEvent(new Event("input"));
      box.scrollIntoView({ block: "nearest" });
    });
  }
}

// Changing accounts or pages loads the page anew.
function keepTheDraft() {
  const form = document.getElementById("quick_reply");
  if (!form) return;
  const key = `draft-${form.elements.t.value}`;
  box.value ||= sessionStorage.getItem(key) ?? "";
  box.addEventListener("input", () => sessionStorage.setItem(key, box.value));
  form.addEventListener("submit", () => sessionStorage.removeItem(key));
}

async function showNewPosts(news) {
  const { topic, after } = news.dataset;
  const answer = await fetch(`/practice/news?t=${topic}&after=${after}`);
  const { html, last } = await answer.json();
  if (!last) return;
  const inSight = news.getBoundingClientRect().bottom < innerHeight;
  news.insertAdjacentHTML("beforeend", html);
  news.dataset.after = last;
  // The reader has now seen these posts, so the board need not warn of them.
  if (box) box.form.elements.lt.value = last;
  if (document.activeElement === box) box.scrollIntoView({ block: "nearest" });
  else if (inSight) news.lastElementChild.scrollIntoView({ block: "nearest" });
}

async function followTheTopic() {
  const news = document.getElementById("news");
  if (!news) return;
  // A quick reply may already have opened the page after the one that holds our post.
  const following = "lastPage" in news.dataset || sessionStorage.getItem("just-posted");
  sessionStorage.removeItem("just-posted");
  while (following) {
    await new Promise((resume) => setTimeout(resume, NEWS_EVERY_MS));
    // The board may be restarting: the next round asks again.
    if (!document.hidden) await showNewPosts(news).catch(() => {});
  }
}

landOnThePost();
offerExamples();
keepTheDraft();
followTheTopic();
