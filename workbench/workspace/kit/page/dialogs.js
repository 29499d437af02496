// Fills in the two dialogs: the logs to send, and the files that other kits stored.
import { $, element } from "./dom.js";

function show(dialog) {
  if (!dialog.open) dialog.showModal();
}

/** With a `download`, this starts it and asks whether it arrived. */
export function showLogs(logs, download) {
  const lines = logs.map(({ words, sent }) => {
    const line = element("li", { className: sent ? "sent" : "unsent" });
    line.append(element("span", { textContent: words }), element("em", { textContent: sent ? "Downloaded" : "Not sent" }));
    return line;
  });
  $("#outbox ul").replaceChildren(...lines);
  $("#outbox").className = download ? "asking" : "";
  show($("#outbox"));
  if (!download) return;
  for (const name of document.querySelectorAll(".file-name")) name.textContent = download.name;
  const link = $("#again");
  URL.revokeObjectURL(link.href);
  link.href = URL.createObjectURL(new Blob([download.data], { type: "application/zip" }));
  link.download = download.name;
  link.click();
}

export function showArrived(logs) {
  showLogs(logs);
  $("#outbox").className = "arrived";
}

/** Asks which of the files belong to this playtest. `onAnswer` gets the keys of those that do and those that do not. */
export function showClaims(files, onAnswer) {
  const boxes = files.map(({ key }) => element("input", { type: "checkbox", value: key }));
  const lines = files.map(({ words, sendTo }, at) => {
    const [line, label, text] = [element("li"), element("label"), element("span", { textContent: words })];
    if (sendTo) text.append(element("small", { textContent: `From a kit whose logs go to ${sendTo}` }));
    label.append(boxes[at], text);
    line.append(label);
    return line;
  });
  const keys = (isTicked) => boxes.filter((box) => box.checked === isTicked).map((box) => box.value);
  const relabel = () => {
    const count = keys(true).length;
    $("#claim").textContent = count ? `Bring in ${count} of ${boxes.length}` : "None of these";
    $("#claim").className = count ? "primary" : "";
  };
  $("#claims ul").replaceChildren(...lines);
  $("#claims").onchange = relabel;
  $("#tick-all").onclick = () => (boxes.forEach((box) => (box.checked = true)), relabel());
  $("#claim").onclick = () => onAnswer(keys(true), keys(false));
  relabel();
  show($("#claims"));
}
