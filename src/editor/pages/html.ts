import { element, escaped } from '../../svg';

/** A page that may load only what `allowed` says. `head` and `body` are markup. */
export const htmlOf = (page: { title: string; allowed: string; styles: string; head?: string; body: string }) =>
  `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; ${page.allowed}; base-uri 'none'; form-action 'none'">
    ${element('title', {}, escaped(page.title))}
    <link rel="stylesheet" href="${page.styles}">
    ${page.head ?? ''}
  </head>
  <body>${page.body}</body>
</html>`;
