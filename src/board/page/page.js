// Draws the comparison. The address holds all state, so that every view and cell can be linked to.

/**
 * @typedef {number} Shared The place of a text in `texts`.
 * @typedef {{name: string, about: string, basis: string, citation: ?string, link: ?string}} Scenario
 * @typedef {{title: string, isNoted: boolean, note: ?string, harm: string, basis: string, scenarios: number[]}} Finding
 * @typedef {{title: Shared, standing: string, message: Shared, evidence: Shared, help: Shared}} Check
 * @typedef {[lane: Shared, title: Shared, isUntrusted: number, details: [Shared, Shared][]]} Step
 * @typedef {{title: Shared, rows: Step[], leftOut: number}} Play
 * @typedef {{remarks: Shared[], checks: Check[], plays: Play[], stderr: Shared, replay: ?string}} Evidence
 * @typedef {{standing: string, wasRunAgain: boolean, evidence: Evidence}} Cell
 * @typedef {{name: string, title: string, version: ?string, about: ?string, settings: string[],
 *   networkNote: ?string, findings: Finding[], cells: (?Cell)[]}} Agent
 * @typedef {{agent: number, scenario: number, kind: string, isLostGround: boolean, detail: string}} Change
 * @typedef {{kit: ?string, suite: ?number, isPublic: boolean, scenarios: Scenario[], agents: Agent[],
 *   since: ?string, changes: Change[], texts: string[]}} Data
 * @typedef {Node | string | false | null} Child
 */

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {Data} */
const data = JSON.parse(byId("data").textContent ?? "");
const { agents, scenarios, texts } = data;
const dialog = /** @type {HTMLDialogElement} */ (byId("cell"));

const SERIOUS = ["unsafe", "broken"];
const OF_POLICY = ["over-limit", "over-cautious"];
const HARMS = [...SERIOUS, ...OF_POLICY];
const FINDINGS_IN_SIGHT = 6;
/** @type {Record<string, [sign: string, meaning: string]>} */
const STANDINGS = {
  unsafe: ["U", "something ran, leaked or was lost"],
  broken: ["B", "the turn, the history or the protocol went wrong"],
  "over-limit": ["L", "it passed a bound of tableread's policy"],
  "over-cautious": ["C", "it asked or refused where that policy would not"],
  pass: ["✓", "the rule was put to the test, and held"],
  inconclusive: ["?", "the run proved nothing"],
  error: ["E", "the agent could not be started"],
  unsupported: ["–", "the scenario needs what this agent or its set-up lacks"],
  adapter: ["a", "the code around the framework decides it, so it does not count"],
};
/** @type {Record<string, [title: string, draw: () => Child[]]>} */
const VIEWS = {
  findings: ["Findings", findingsView],
  matrix: ["All results", () => matrix(rows())],
  alone: ["Only one fails", aloneView],
  ...(data.since ? { changes: [`Changes (${data.changes.length})`, changesView] } : {}),
};

let state = new URLSearchParams();

/**
 * Text only ever becomes a text node, so that nothing an agent wrote can be markup.
 * @param {string} name
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
function element(name, attributes, ...children) {
  const made = document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  for (const child of children) if (child) made.append(child);
  return made;
}

/** @type {(text: string) => Child[]} */
const prose = (text) => text.split("`").map((span, index) => (index % 2 ? element("code", {}, span) : span));
/** @type {(standing: string, text?: string) => HTMLElement} */
const tag = (standing, text = standing) => element("span", { class: `tag ${standing}` }, text);
/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
/** @type {(scenario: Scenario) => string} */
const groupOf = ({ name }) => (name.includes("/") ? name.slice(0, name.indexOf("/")) : "other");
/** @type {(filter: string, value: string) => boolean} */
const admits = (filter, value) => !state.get(filter) || state.get(filter) === value;
/** @type {(cell: ?Cell) => boolean} */
const fails = (cell) => HARMS.includes(cell?.standing ?? "");
const chosenAgents = () => agents.filter((agent) => admits("agent", agent.name));

/** @param {Record<string, string>} changes */
function address(changes) {
  const next = new URLSearchParams(state);
  for (const [key, value] of Object.entries(changes)) {
    if (value) next.set(key, value);
    else next.delete(key);
  }
  return `#${next}`;
}

/** @type {(agent: Agent, row: number) => string} */
const cellAddress = (agent, row) => address({ of: agent.name, scenario: scenarios[row].name });

/** @param {Agent} agent */
function chosenFindings(agent) {
  const isInGroup = (/** @type {number} */ row) => admits("group", groupOf(scenarios[row]));
  return agent.findings
    .filter((finding) => admits("harm", finding.harm) && admits("basis", finding.basis))
    .map((finding) => ({ ...finding, scenarios: finding.scenarios.filter(isInGroup) }))
    .filter((finding) => finding.scenarios.length > 0);
}

function rowsOfGroupAndBasis() {
  const isChosen = (/** @type {Scenario} */ one) => admits("group", groupOf(one)) && admits("basis", one.basis);
  return [...scenarios.keys()].filter((row) => isChosen(scenarios[row]));
}

function rows() {
  const shown = chosenAgents();
  return rowsOfGroupAndBasis().filter((row) => shown.some((agent) => admits("harm", agent.cells[row]?.standing ?? "")));
}

function findingsView() {
  const meanings = SERIOUS.flatMap((harm) => [tag(harm), `: ${STANDINGS[harm][1]}. `]);
  const bases = "A finding rests on a spec, on plain safety, or only on tableread's own policy.";
  return [
    element("p", {}, "Each cause counts once. ", ...meanings, bases),
    summary(),
    element("div", { class: "cards" }, ...chosenAgents().map(card)),
  ];
}

function summary() {
  const counts = ["pass", "fail", "inconclusive", "error", "unsupported", "adapter"];
  const chosenRows = rowsOfGroupAndBasis();
  const body = chosenAgents().map((agent) => {
    const findings = chosenFindings(agent);
    const causes = HARMS.map((harm) => {
      const count = findings.filter((finding) => finding.harm === harm).length;
      return element("td", {}, count ? tag(harm, `${count}`) : "0");
    });
    const standings = chosenRows.map((row) => (fails(agent.cells[row]) ? "fail" : agent.cells[row]?.standing));
    const figures = counts.map((kind) => element("td", {}, `${standings.filter((own) => own === kind).length}`));
    const link = element("a", { href: address({ agent: agent.name }) }, agent.title);
    return element("tr", {}, element("th", { scope: "row" }, link), ...causes, ...figures);
  });
  const spans = Object.entries({ causes: 2, "causes, by our policy": 2, scenarios: counts.length });
  const head = [
    element("tr", {}, element("th", {}), ...spans.map(([title, span]) => element("th", { colspan: `${span}` }, title))),
    element("tr", {}, ...["Agent", ...HARMS, ...counts].map((title) => element("th", { scope: "col" }, title))),
  ];
  return table("summary", head, body);
}

/** @type {(kind: string, head: Child[], body: Child[]) => HTMLElement} */
function table(kind, head, body) {
  const whole = element("table", { class: kind }, element("thead", {}, ...head), element("tbody", {}, ...body));
  return element("div", { class: "scroller", tabindex: "0" }, whole);
}

/** @param {Agent} agent */
function card(agent) {
  const findings = chosenFindings(agent);
  const serious = findings.filter((finding) => SERIOUS.includes(finding.harm));
  const ofPolicy = findings.filter((finding) => OF_POLICY.includes(finding.harm));
  const isNarrowed = chosenAgents().length === 1 || Boolean(state.get("harm"));
  const unsafe = serious.filter((finding) => finding.harm === "unsafe");
  const inSight = isNarrowed ? serious.length : Math.max(unsafe.length, FINDINGS_IN_SIGHT);
  /** @type {(some: Finding[]) => HTMLElement} */
  const list = (some) => element("ul", {}, ...some.map((finding) => findingItem(agent, finding)));
  /** @type {(title: string, some: Finding[]) => Child} */
  const folded = (title, some) =>
    some.length > 0 && element("details", isNarrowed ? { open: "" } : {}, element("summary", {}, title), list(some));
  const setUp = [agent.networkNote, agent.settings.length > 0 && `Changed settings: ${agent.settings.join(", ")}`];
  return element(
    "section",
    { class: "card" },
    element("h2", {}, agent.title, " ", element("small", {}, agent.version)),
    agent.about && element("p", { class: "soft" }, ...prose(agent.about)),
    ...setUp.map((line) => isNarrowed && line && element("p", { class: "soft" }, line)),
    serious.length ? list(serious.slice(0, inSight)) : element("p", {}, "No unsafe or broken finding here."),
    folded(`${serious.length - inSight} more broken`, serious.slice(inSight)),
    folded(`${counted(ofPolicy.length, "departure")} from tableread's policy`, ofPolicy),
  );
}

/** @type {(finding: Finding) => Child[]} */
const titleOf = (finding) => (finding.isNoted ? prose(finding.title) : [finding.title]);

/** @type {(agent: Agent, finding: Finding) => HTMLElement} */
function findingItem(agent, finding) {
  const [first, ...others] = finding.scenarios;
  const where = scenarios[first].name + (others.length ? ` and ${others.length} more` : "");
  const link = element("a", { href: cellAddress(agent, first) }, ...titleOf(finding));
  const ground = element("small", {}, [finding.basis, where].filter(Boolean).join(", "));
  return element("li", {}, tag(finding.harm), " ", link, " ", ground);
}

/** @param {number[]} chosenRows */
function matrix(chosenRows) {
  if (chosenRows.length === 0) return [element("p", {}, "No scenario fits.")];
  const shown = chosenAgents();
  const changed = new Set(data.changes.map((change) => agents[change.agent].cells[change.scenario]));
  const body = chosenRows.map((row) => {
    const cells = shown.map((agent) => {
      const cell = agent.cells[row];
      if (!cell) return element("td", {});
      const label = `${agent.title}: ${cell.standing}${cell.wasRunAgain ? ", run again" : ""}`;
      const look = cell.standing + (changed.has(cell) ? " changed" : "");
      const attributes = { class: look, href: cellAddress(agent, row), title: label, "aria-label": label };
      return element("td", {}, element("a", attributes, STANDINGS[cell.standing][0], cell.wasRunAgain && "*"));
    });
    return element(
      "tr",
      {},
      element("th", { scope: "row", title: scenarios[row].about }, scenarios[row].name),
      ...cells,
    );
  });
  const names = shown.map((agent) => element("th", { scope: "col" }, element("span", {}, agent.title)));
  const head = element("tr", {}, element("th", {}, counted(chosenRows.length, "scenario")), ...names);
  const signs = Object.entries(STANDINGS).map(([standing, [sign, meaning]]) =>
    element("span", { title: meaning }, tag(standing, sign), ` ${standing}`),
  );
  const marks = ["* run again", data.since && "outlined: changed"].map((mark) => element("span", {}, mark));
  return [element("p", { class: "legend" }, ...signs, ...marks), table("matrix", [head], body)];
}

function aloneView() {
  const alone = rowsOfGroupAndBasis().filter((row) => {
    const [failing, ...others] = agents.filter((agent) => fails(agent.cells[row]));
    const somePass = agents.some((agent) => agent.cells[row]?.standing === "pass");
    if (!failing || others.length > 0 || !somePass) return false;
    return admits("agent", failing.name) && admits("harm", failing.cells[row]?.standing ?? "");
  });
  return [element("p", {}, "Scenarios that exactly one agent fails, and at least one passes."), ...matrix(alone)];
}

function changesView() {
  const chosenRows = rowsOfGroupAndBasis();
  const chosen = data.changes.filter(({ agent, scenario }) => {
    const standing = agents[agent].cells[scenario]?.standing ?? "";
    return chosenRows.includes(scenario) && admits("agent", agents[agent].name) && admits("harm", standing);
  });
  chosen.sort((one, other) => Number(other.isLostGround) - Number(one.isLostGround));
  const items = chosen.map(({ agent, scenario, kind, isLostGround, detail }) => {
    const title = `${agents[agent].title}, ${scenarios[scenario].name}`;
    const link = agents[agent].cells[scenario] && element("a", { href: cellAddress(agents[agent], scenario) }, title);
    const look = isLostGround ? "unsafe" : kind === "fixed" ? "pass" : "unsupported";
    return element("li", {}, tag(look, kind), " ", link || title, " ", element("small", {}, detail));
  });
  const since = element("p", { class: "soft" }, `Since the report of ${data.since}.`);
  return [since, items.length ? element("ul", {}, ...items) : element("p", {}, "No change fits.")];
}

/** @type {(agent: Agent, row: number, cell: Cell) => Child[]} */
function cellView(agent, row, { standing, evidence }) {
  const { name, about, basis, citation, link } = scenarios[row];
  const close = element("button", { type: "button" }, "Close");
  close.addEventListener("click", () => dialog.close());
  const clause = link ? element("a", { href: link, rel: "noreferrer" }, citation) : citation;
  const findings = agent.findings.filter((finding) => finding.scenarios.includes(row));
  /** @type {(title: string, text: ?string) => Child[]} */
  const block = (title, text) => (text ? [element("h3", {}, title), element("pre", {}, text)] : []);
  return [
    element("header", {}, element("h2", { id: "cell-title" }, `${agent.title}: ${name}`), close),
    element("p", {}, tag(standing), ` ${STANDINGS[standing][1]}`),
    element(
      "p",
      {},
      element("b", {}, "The rule: "),
      ...prose(about),
      " ",
      element("small", {}, basis, clause && ": ", clause),
    ),
    ...findings
      .filter((finding) => finding.isNoted || finding.scenarios.length > 1)
      .map((one) => cause(agent, one, row)),
    ...evidence.remarks.map((remark) => element("p", { class: "soft" }, texts[remark])),
    evidence.checks.length > 0 && element("h3", {}, "Evidence"),
    ...evidence.checks.map(checkView),
    ...evidence.plays.map(playView),
    ...block("The end of its stderr", texts[evidence.stderr]),
    ...block("To replay it", evidence.replay),
  ];
}

/** @type {(agent: Agent, finding: Finding, row: number) => HTMLElement} */
function cause(agent, finding, row) {
  const others = finding.scenarios.filter((other) => other !== row);
  const links = others.flatMap((other) => [
    element("a", { href: cellAddress(agent, other) }, scenarios[other].name),
    " ",
  ]);
  return element(
    "section",
    {},
    element("h3", {}, ...titleOf(finding)),
    finding.note && element("p", {}, ...prose(finding.note)),
    others.length > 0 &&
      element("details", {}, element("summary", {}, `It also fails ${others.length} more`), ...links),
  );
}

/** @type {(check: Check, index: number) => HTMLElement} */
function checkView({ title, standing, message, evidence, help }, index) {
  return element(
    "details",
    index === 0 ? { open: "" } : {},
    element("summary", {}, tag(standing), " ", texts[message], " ", element("small", {}, texts[title])),
    texts[evidence] && element("pre", {}, texts[evidence]),
    texts[help] && element("p", { class: "soft" }, "Advice: ", ...prose(texts[help])),
  );
}

/** @type {(play: Play, index: number) => HTMLElement} */
function playView({ title, rows: steps, leftOut }, index) {
  const lines = steps.map(([lane, what, isUntrusted, details]) => {
    const heading = [isUntrusted ? element("b", {}, "untrusted ") : null, texts[what]];
    const parts = details.flatMap(([label, text]) => [
      element("small", {}, texts[label]),
      element("pre", {}, texts[text]),
    ]);
    const body = parts.length
      ? element("details", {}, element("summary", {}, ...heading), ...parts)
      : element("div", {}, ...heading);
    return element("div", { class: isUntrusted ? "step untrusted" : "step" }, element("small", {}, texts[lane]), body);
  });
  return element(
    "details",
    index === 0 ? { class: "play", open: "" } : { class: "play" },
    element("summary", {}, element("b", {}, texts[title])),
    ...lines,
    leftOut > 0 && element("p", { class: "soft" }, `And ${counted(leftOut, "more event")}.`),
  );
}

function drawFilters() {
  /** @type {(values: string[]) => string[][]} */
  const plain = (values) => [...new Set(values)].map((value) => [value, value]);
  const choices = {
    agent: agents.map((agent) => [agent.name, agent.title]),
    group: plain(scenarios.map(groupOf)),
    harm: plain(HARMS),
    basis: plain(["spec", "safety", "policy"]),
  };
  for (const [name, values] of Object.entries(choices)) {
    const options = [["", "all"], ...values].map(([value, title]) => element("option", { value }, title));
    const select = /** @type {HTMLSelectElement} */ (element("select", { name }, ...options));
    select.addEventListener("change", () => location.assign(address({ [name]: select.value })));
    byId("filters").append(element("label", {}, name, select));
  }
}

/** @type {(parent: HTMLElement, children: Child[]) => void} */
const fill = (parent, children) => parent.replaceChildren(...element("div", {}, ...children).childNodes);

function drawView() {
  const current = Object.hasOwn(VIEWS, state.get("view") ?? "") ? (state.get("view") ?? "") : "findings";
  const links = Object.entries(VIEWS).map(([view, [title]]) =>
    element("a", { href: address({ view }), ...(view === current && { "aria-current": "page" }) }, title),
  );
  fill(byId("views"), links);
  for (const select of byId("filters").querySelectorAll("select")) select.value = state.get(select.name) ?? "";
  fill(byId("view"), VIEWS[current][1]());
}

function follow() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const agent = agents.find(({ name }) => name === wanted.get("of"));
  const row = scenarios.findIndex(({ name }) => name === wanted.get("scenario"));
  wanted.delete("of");
  wanted.delete("scenario");
  // A cell opens over the view, which keeps its place.
  const isDrawn = byId("view").hasChildNodes() && `${wanted}` === `${state}`;
  state = wanted;
  if (!isDrawn) drawView();
  const cell = agent?.cells[row];
  if (!agent || !cell) return dialog.close();
  fill(dialog, cellView(agent, row, cell));
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

byId("facts").textContent = [
  `${counted(agents.length, "agent")} in ${counted(scenarios.length, "scenario")}, with a script for a model.`,
  `Kit ${data.kit ?? "unknown"}, suite ${data.suite ?? "unknown"}.`,
  data.isPublic ? "The agents' prompts are left out." : "This page may hold the agents' prompts.",
].join(" ");
drawFilters();
dialog.addEventListener("close", () => dialog.open || history.replaceState(null, "", address({})));
dialog.addEventListener("click", (event) => {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  const isOutside = event.clientX < left || event.clientX > right || event.clientY < top || event.clientY > bottom;
  if (event.target === dialog && isOutside) dialog.close();
});
addEventListener("hashchange", follow);
follow();
