/* The document. Text enters it only as text nodes, so a name is never markup. */

/** @typedef {Node | string} Child */

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function control(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/** @param {string} id of a control inside its label @param {boolean} shown */
export function showControl(id, shown) {
  /** @type {HTMLElement} */ (byId(id).parentElement).hidden = !shown;
}

/** @param {string} id of a menu */
export function chooseNext(id) {
  const menu = /** @type {HTMLSelectElement} */ (byId(id));
  if (!menu.length || menu.closest("label[hidden]")) return;
  menu.selectedIndex = (menu.selectedIndex + 1) % menu.length;
  menu.dispatchEvent(new Event("change"));
}

/**
 * @param {string} kind a tag and its classes, as in "td.number.quiet"
 * @param {Child[]} children
 */
export function make(kind, ...children) {
  const [tag, ...classes] = kind.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children);
  return element;
}

/** @param {string} kind @param {string} text that may not fit, and then shows under the pointer */
export function longCell(kind, text) {
  const cell = make(kind, text);
  cell.title = text;
  return cell;
}

/** @param {string} text @param {() => void} action */
export function button(text, action) {
  const element = make("button", text);
  element.onclick = action;
  return element;
}

/** @param {HTMLElement[]} headings @param {HTMLElement[]} rows */
export function table(headings, rows) {
  const body = make("tbody");
  for (const row of rows) body.append(row);
  return make("table", make("thead", make("tr", ...headings)), body);
}

/** @param {Element} pane Scrolls to its current row. */
export function revealCurrent(pane) {
  const row = pane.querySelector('[aria-current="true"]');
  if (row) row.scrollIntoView({ block: "nearest" });
}

/** @param {string} name of a property in theme.css */
export function themed(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/**
 * Clears a canvas, and makes it as sharp as the screen.
 * @param {HTMLElement} element
 * @param {number} fontSize
 */
export function beginDrawing(element, fontSize) {
  const canvas = /** @type {HTMLCanvasElement} */ (element);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `${fontSize}px ${getComputedStyle(document.body).fontFamily}`;
  pen.textBaseline = "middle";
  return pen;
}

/** @param {MouseEvent} event @param {Child[]} lines */
export function showTooltip(event, lines) {
  const tip = byId("tooltip");
  tip.replaceChildren(...lines);
  tip.hidden = false;
  const below = event.clientY + 18;
  const fits = below + tip.offsetHeight < innerHeight;
  tip.style.left = `${Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 8)}px`;
  tip.style.top = `${fits ? below : event.clientY - tip.offsetHeight - 8}px`;
}

export function hideTooltip() {
  byId("tooltip").hidden = true;
}
