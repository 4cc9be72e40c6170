// The only way in for HTML: explanations and reports, which the server's templates have already escaped.

const rules = { createHTML: (html) => html };
const policy = globalThis.trustedTypes?.createPolicy("server", rules) ?? rules;

export const fromServer = (html) => policy.createHTML(html);
