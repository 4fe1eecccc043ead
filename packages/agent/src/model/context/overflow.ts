// Providers report a request that is too large with a plain 400, so only the words tell it from other faults.
import type { Overflow } from '../errors.ts';

const WITH_FIGURES: RegExp[] = [
  // Anthropic, and Claude on Bedrock
  /prompt is too long: (?<sent>\d+) tokens > (?<limit>\d+)/i,
  /exceed context limit: (?<sent>\d+) \+ (?<reply>\d+) > (?<limit>\d+)/i,
  // OpenAI, Azure, vLLM, DeepSeek and OpenRouter
  /maximum context length is (?:only )?(?<limit>\d+) tokens(?:.{0,80}?(?:resulted in|requested|request has) (?:about )?(?<sent>\d+) (?:input )?tokens)?/is,
  /exceed the configured limit of (?<limit>\d+) tokens.{0,40}?resulted in (?<sent>\d+)/is,
  /\(length (?<sent>\d+)\) is longer than the maximum model length of (?<limit>\d+)/i,
  // Google
  /input token count(?: \((?<sent>\d+)\))? exceeds the maximum number of tokens allowed \(?(?<limit>\d+)/i,
  // llama.cpp
  /request \((?<sent>\d+) tokens\) exceeds the available context size \((?<limit>\d+)/i,
  /"n_prompt_tokens": ?(?<sent>\d+), ?"n_ctx": ?(?<limit>\d+)/,
  // Groq and OpenAI, when one request is larger than a whole minute's allowance
  /request too large.{0,300}?limit (?<limit>\d+), requested (?<sent>\d+)/is,
  // Text Generation Inference and Together
  /must be <= (?<limit>\d+)\. Given: (?<sent>\d+) `inputs` tokens/,
  /`inputs` must have less than (?<limit>\d+) tokens\. Given: (?<sent>\d+)/,
  // Cerebras, Mistral, xAI, Moonshot and LM Studio
  /current length is (?<sent>\d+) while limit is (?<limit>\d+)/i,
  /prompt contains (?<sent>\d+) tokens.{0,60}?too large for model with (?<limit>\d+)/is,
  /maximum prompt length is (?<limit>\d+) but the request contains (?<sent>\d+)/i,
  /exceeded model token limit: (?<limit>\d+)/i,
  /context length of only (?<limit>\d+)/i,
];

/** Some count the reply's tokens among those that were requested. */
const REPLY_INCLUDED = /(\d+) in the (?:completion|output)/;

const WITHOUT_FIGURES =
  /context_length_exceeded|request_too_large|(?:prompt|input) (?:is )?too long|exceeds? .{0,30}context (?:length|window|size)|(?:greater|longer) than the .{0,10}context length|reduce the length of the messages/i;

/** Any other server's words, if they are about the input's tokens and a limit. */
const ABOUT_INPUT =
  /\b(?:input|prompt|context|message|conversation)s?\b[^.]{0,80}\btokens?\b|\btokens?\b[^.]{0,80}\b(?:input|prompt|context)/i;
const ABOUT_A_LIMIT = /exceed|too (?:long|large|many)|must (?:be <|be less|have less)|longer than|over the limit/i;

/** What an error says about the size of the context, or undefined if it is about something else. */
export function overflowIn(said: string, status?: number): Overflow | undefined {
  const text = said.replace(/(?<=\d),(?=\d{3}\b)/g, '');
  for (const pattern of WITH_FIGURES) {
    const figures = pattern.exec(text)?.groups;
    if (!figures) continue;
    const included = Number(REPLY_INCLUDED.exec(text)?.[1] ?? 0);
    const sent = figures.sent ? Number(figures.sent) - included : undefined;
    return { limit: Number(figures.limit), sent, reply: Number(figures.reply) || included || undefined };
  }
  if (status === 413 || WITHOUT_FIGURES.test(text)) return {};
  const isRefusal = status === 400 || status === 422;
  return isRefusal && ABOUT_INPUT.test(text) && ABOUT_A_LIMIT.test(text) ? {} : undefined;
}
