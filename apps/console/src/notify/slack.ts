// Messages in the format of Slack's incoming webhooks.
import { oneLine, shorten, visible } from '@bowline/kit';

const LONGEST_QUOTE_BYTES = 600;

/** Slack takes these three as the start of an entity, a link or a mention, and wants no others escaped. */
function escape(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** Others' text, set as code that it cannot end, so that it makes no markup, mention or link. */
export function quoted(text: string): string {
  const line = shorten(visible(oneLine(text)), LONGEST_QUOTE_BYTES).replaceAll('`', 'ˋ');
  return `\`${escape(line)}\``;
}

export function link(url: string, words: string): string {
  return `<${escape(url)}|${words}>`;
}

/** `parse: none` keeps Slack from making links of bare addresses. Nothing is unfurled, so Slack fetches nothing. */
export function slackBody(text: string): string {
  return JSON.stringify({ text, parse: 'none', unfurl_links: false, unfurl_media: false });
}
