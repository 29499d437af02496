// Draws a keypad for entering dice. It only types into the stepper's own inputs, which the engine parses as usual.
const DIGITS = ["1", "2", "3", "4", "5", "6", "7", "8", "9", "0", "-", " "];
const SHOWN = { "-": "−", " ": "␣" };
const SPOKEN = { "-": "minus", "+": "plus", " ": "space" };

const keysOf = (box) => JSON.parse(box.closest(".wb-field").querySelector("[data-keys]")?.dataset.keys ?? "{}");
// Faces are written in brackets, so that the first of several is never mistaken for their total.
const facesIn = (box) => (box.value.match(/^\[(.*)\]$/)?.[1] ?? "").split(" ").filter(Boolean);
const bracketed = (faces) => (faces.length ? `[${faces.join(" ")}]` : "");

/** Returns the index of the next die to enter after these faces, or dice.length once the roll is complete. */
function dieAfter(dice, faces) {
  let [at, explosions, wasRerolled] = [0, 0, false];
  for (const face of faces) {
    const die = dice[at];
    if (!die) break;
    wasRerolled = die.rerolled.includes(face) && !(die.once && wasRerolled);
    if (wasRerolled) continue;
    if (face === die.faces.at(-1) && explosions < die.explodes) explosions += 1;
    else [at, explosions] = [at + 1, 0];
  }
  return at;
}

export function offerKeys(page) {
  let active, asked, drawn, wantsTotal = false;
  const boxes = () => [...page.querySelectorAll(".wb-rolls .wb-dice input")];

  function type(text, isWhole) {
    active.value = text;
    active.dispatchEvent(new Event("input", { bubbles: true }));
    if (isWhole) moveOn();
    draw();
  }

  function moveOn() {
    const all = boxes();
    const at = all.indexOf(active);
    active = [...all.slice(at + 1), ...all.slice(0, at)].find((box) => !box.value) ?? active;
    const rolls = active.closest(".wb-rolls");
    rolls.scrollTop += active.getBoundingClientRect().bottom + 4 - rolls.getBoundingClientRect().bottom;
  }

  function rubOut() {
    if (!active.value) active = boxes()[boxes().indexOf(active) - 1] ?? active;
    const faces = facesIn(active);
    type(faces.length ? bracketed(faces.slice(0, -1)) : keysOf(active).cards ? "" : active.value.slice(0, -1));
  }

  function layout({ dice, cards, takesTotal }) {
    if (cards) return { kind: "cards", words: cards, tap: (card) => type(card, true), hint: "Tap the card drawn" };
    if ((wantsTotal && takesTotal) || !dice.length) {
      const tap = (digit) => type((facesIn(active).length ? "" : active.value) + digit);
      return { kind: "digits", words: DIGITS, tap, hint: "Tap in the number" };
    }
    const at = dieAfter(dice, facesIn(active));
    const tap = (face) => {
      const faces = [...(dieAfter(dice, facesIn(active)) < dice.length ? facesIn(active) : []), face];
      type(bracketed(faces), dieAfter(dice, faces) === dice.length);
    };
    const which = dice.length > 1 ? `Tap die ${at + 1} of ${dice.length}` : "Tap what the die shows";
    return { kind: "faces", words: (dice[at] ?? dice[0]).faces, tap, hint: dice[at] ? which : "All in" };
  }

  function key(text, label, tapped) {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: text, onclick: tapped });
    button.setAttribute("aria-label", label);
    return button;
  }

  function draw() {
    const [all, pad] = [boxes(), page.querySelector(".wb-keys > .widget-html-content")];
    const labels = all.map((box) => box.closest(".wb-field").textContent).join();
    if (labels !== asked || !all.includes(active)) [asked, active] = [labels, all.find((box) => !box.value) ?? all[0]];
    const keys = active ? keysOf(active) : {};
    const hasKeys = Boolean(keys.dice ?? keys.cards);
    for (const box of all) {
      box.classList.toggle("tapping", hasKeys && box === active);
      box.inputMode = hasKeys ? "none" : "text"; // Otherwise a phone's keyboard would cover the keys
    }
    if (!pad) return;
    if (!hasKeys) return pad.firstChild && pad.replaceChildren();
    const { kind, words, hint } = layout(keys);
    const look = JSON.stringify([kind, words, keys.dice?.length, keys.takesTotal, all.length]);
    if (look !== drawn || !pad.firstChild) {
      drawn = look;
      const grid = Object.assign(document.createElement("div"), { className: kind });
      const rows = Math.ceil(words.length / 6);
      grid.style.setProperty("--across", kind === "faces" && !(words.length % 5) ? 5 : Math.ceil(words.length / rows));
      grid.append(...words.map((word) => key(SHOWN[word] ?? word, SPOKEN[word] ?? word, () => layout(keysOf(active)).tap(word))));
      const tools = document.createElement("p");
      const other = wantsTotal ? "Faces" : "Total";
      tools.append(document.createElement("span"));
      if (kind === "digits" && all.length > 1) tools.append(key("Next", "Next box", () => (moveOn(), draw())));
      if (keys.dice?.length && keys.takesTotal) tools.append(key(other, other, () => ((wantsTotal = !wantsTotal), draw())));
      tools.append(key("⌫", "Rub out", rubOut));
      pad.replaceChildren(grid, tools);
    }
    const said = pad.querySelector("span");
    if (said.textContent !== hint) said.textContent = hint;
  }

  page.addEventListener("focusin", ({ target }) => boxes().includes(target) && ((active = target), draw()));
  page.addEventListener("click", ({ target }) => target.closest(".wb-answers") && (asked = null));
  page.addEventListener("input", draw);
  new MutationObserver(draw).observe(page, { childList: true, subtree: true });
  return draw;
}
