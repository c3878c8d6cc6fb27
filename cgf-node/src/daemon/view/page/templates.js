// What a new behaviour or variant starts as.

/** @type {Record<string, {title: string, head: string, body: (path: string) => string}>} */
export const TEMPLATES = {
  machine: {
    title: "State machine",
    head: 'about = "Goes to a post, and stands there."\nparams.post = "position = here()"\n',
    body: (path) => `
[${path}.state.go]
do = "route(post)"
next = "stand"

[${path}.state.stand]
do = "wait(1min)"
`,
  },
  script: {
    title: "Mission script",
    head: 'about = "Goes to an objective, looks round, and reports."\nparams.objective = "position = here()"\n',
    body: () => `sequence = [
  "route(objective)",
  { name = "observe", do = "turret(90)", until = "after(2min)" },
  "say('done')",
]
on = [{ when = "nearest(800) != nothing", do = "say('contact')" }]
`,
  },
  rules: {
    title: "Rule set",
    head: 'about = "Drives on while there is fuel."\n',
    body: () => `fire = "best"    # or "all"
every = "2s"
rule = [
  { name = "dry", priority = 9, text = "if fuel_range() < 500 then halt()" },
  "if fuel_range() >= 500 then speed(5)",
]
`,
  },
  plans: {
    title: "Plans",
    head: 'about = "Counts to ten and back."\n',
    body: () => `locals = { load = 0 }
every = "1s"
plan.gather = { when = "load == 0", step = "load += 1", until = "load == 10" }
plan.unload = { when = "load > 0", step = "load -= 1", until = "load == 0" }
`,
  },
};

/** @param {string} kind @param {string} name */
export function newBehavior(kind, name) {
  const { head, body } = TEMPLATES[kind];
  return `[${kind}.${name}]\n${head}${body(`${kind}.${name}`)}`;
}

/** A variant shares only its behaviour's parameters, so it starts with none of them in use. @param {string} kind @param {string} path @param {string} fit */
export function newVariant(kind, path, fit) {
  const bodies = { machine: `\n[${path}.state.first]\ndo = "halt()"\n`, script: 'sequence = "halt()"\n' };
  return `[${path}]\nfor = { ${fit} }\n${/** @type {Record<string, string>} */ (bodies)[kind] ?? TEMPLATES[kind].body(path)}`;
}
