// The Chat tab: the conversation, and beside it the subgraph of the chosen reply.

import { byId, counted, html, onNewWidth } from "../view/dom.js";
import { Activity } from "./activity.js";
import { completionChunks } from "./api.js";
import { drawSubgraph, listPaths } from "./subgraph.js";

const [turns, post, figure] = ["turns", "post", "subgraph"].map(byId);
const activity = new Activity(byId("chat-status"));
let messages = [];
let explained = null;

function hint(text) {
  return html("p", { class: "hint" }, text);
}

function drawExplanation() {
  const { subgraph, concepts } = explained?.ending ?? {};
  const size = subgraph?.size && `${subgraph.nodes.length} of ${counted(subgraph.size, "concept")}`;
  byId("subgraph-size").textContent = size || "";
  if (size) figure.replaceChildren(drawSubgraph(subgraph, figure.clientWidth), listPaths(concepts));
  else if (subgraph)
    figure.replaceChildren(hint("No word of that message is a concept of the graph."));
  else figure.replaceChildren(hint("The concepts behind each reply are drawn here."));
}

function explain(reply) {
  explained?.bubble.classList.remove("explained");
  explained = reply;
  explained?.bubble.classList.add("explained");
  drawExplanation();
}

function addBubble({ role, content }) {
  const bubble = html("div", { class: `turn ${role}` }, html("p", { dir: "auto" }, content));
  turns.querySelector(".hint")?.remove();
  turns.append(bubble);
  bubble.scrollIntoView({ block: "nearest" });
  return bubble;
}

/** Change the conversation, and follow its end unless the reader has scrolled up. */
function following(change) {
  const atEnd = turns.scrollHeight - turns.scrollTop - turns.clientHeight < 40;
  change();
  if (atEnd) turns.scrollTop = turns.scrollHeight;
}

function finish(reply) {
  const used = reply.ending.concepts.map(({ concept }) => concept).join(", ");
  const why = html("button", { onclick: () => explain(reply) }, used ? `Why: ${used}` : "Subgraph");
  const cut = reply.ending.choices[0].finish_reason === "length";
  const notes = cut ? [html("small", {}, "Cut off at the length limit")] : [];
  following(() => reply.bubble.append(...notes, why));
  explain(reply);
}

function setWriting(writing, bubble) {
  // A button that is hidden loses the focus. Anywhere else, the focus stays where the user put it.
  if (document.activeElement === byId(writing ? "send" : "stop")) post.focus();
  bubble.ariaBusy = writing;
  byId("send").hidden = writing;
  byId("stop").hidden = !writing;
}

async function converse(signal) {
  const asked = { role: "user", content: post.value };
  const answered = { role: "assistant", content: "" };
  const [conversation, bubbles] = [messages, [asked, answered].map(addBubble)];
  const bubble = bubbles[1];
  post.value = "";
  setWriting(true, bubble);
  try {
    for await (const chunk of completionChunks({ messages: [...conversation, asked] }, signal)) {
      const [{ delta, finish_reason: finished }] = chunk.choices;
      answered.content += delta.content ?? "";
      following(() => (bubble.firstChild.textContent = answered.content));
      if (finished) finish({ bubble, ending: chunk });
    }
  } catch (error) {
    if (!answered.content) {
      // Nothing was said, so the message goes back to be sent again.
      for (const unanswered of bubbles) unanswered.remove();
      post.value ||= asked.content;
    }
    throw error;
  } finally {
    if (bubble.isConnected) conversation.push(asked, answered);
    setWriting(false, bubble);
  }
}

function startOver() {
  activity.stop();
  messages = [];
  turns.replaceChildren(hint("Say something, and the graph will suggest where the talk goes."));
  explain(null);
}

export function setUpChat() {
  const form = byId("chat-form");
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (post.value.trim() && byId("stop").hidden) activity.run("Replying…", converse);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !event.isComposing && byId("stop").checkVisibility())
      activity.stop();
  });
  post.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  byId("stop").addEventListener("click", () => activity.stop());
  byId("new-chat").addEventListener("click", startOver);
  onNewWidth(figure, drawExplanation);
  startOver();
}
