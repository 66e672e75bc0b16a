import { Liquid, LiquidError, type Template } from 'liquidjs';
import { messageOf } from '../errors';

const liquid = new Liquid({
  strictVariables: true,
  // A condition may test a field that is optional. Unknown names are refused when a template is loaded.
  lenientIf: true,
  strictFilters: true,
  ownPropertyOnly: true,
  // Whitespace control then stops at the end of a line, which keeps Markdown's blank lines.
  greedy: false,
  templates: {},
  parseLimit: 1e6,
  renderLimit: 2000,
  memoryLimit: 1e8,
});
// Templates arrive in other people's run files: they read no files, and their output never varies with the clock.
for (const tag of ['include', 'render', 'layout', 'block']) Reflect.deleteProperty(liquid.tags, tag);
for (const filter of Object.keys(liquid.filters).filter((name) => /^(date|sample$)/.test(name))) {
  Reflect.deleteProperty(liquid.filters, filter);
}

export const FILTERS = Object.keys(liquid.filters);
export const TAGS = Object.keys(liquid.tags);

/** A fault in a template. Offsets count characters from the start of its text. */
export interface TemplateFault {
  message: string;
  start: number;
  end: number;
}

export function faultOf(error: unknown): TemplateFault {
  const { begin = 0, end = 0 } = LiquidError.is(error) ? error.token : {};
  return { message: messageOf(error).replace(/, line:\d+, col:\d+$/, ''), start: begin, end };
}

const parsed = new Map<string, Template[]>();

function parse(text: string) {
  if (parsed.size > 100) parsed.clear();
  const template = parsed.get(text) ?? liquid.parse(text);
  parsed.set(text, template);
  return template;
}

export const render = (text: string, inputs: object) =>
  String(liquid.renderSync(parse(text), inputs))
    .replace(/\n{3,}/g, '\n\n')
    .trim();

export const analyze = (text: string) => liquid.analyzeSync(parse(text), { partials: false });
