// How models write a tool call when nothing parses it for them.

/** The marks of Hermes and Qwen, Claude, Llama, Kimi, Mistral, DeepSeek and gpt-oss. */
export const CALL_TAG =
  /<tool_calls?>|<function_calls>|<function=|<invoke name=|<\|python_tag\|>|<\|tool_call|\[TOOL_CALLS\]|<｜tool▁call|<\|channel\|>|(?:to)?=functions\./;
/** As `read(path="a")`, `read[ARGS]{…}` or `read{"path": "a"}`, at the start of a reply. */
const NAME_FIRST = /^\s*\[?(?:functions\.)?([\w-]+)(?:\(\w+ ?=|\(\)|\(?\{|\[ARGS\])/;
const NAME_AS_KEY = /^[^{]*\{\s*["']([\w-]+)["']\s*:\s*\{/;
const NAME_MEMBER =
  /["'](name|recipient_name|function|action|tool|tool_name)["']\s*:\s*["'](?:functions\.)?([\w-]+)["']/g;
const ARGUMENTS_MEMBER = /["'](arguments|parameters|args|params|input|action_input|tool_input)["']\s*:\s*["']?\{/;
const ONLY_A_NAME = /^[^{]*\{[^,]*\}$/;

export interface CallContext {
  /** The names of the tools that the model was offered. */
  tools: readonly string[];
  /** No words came before it. */
  startsReply: boolean;
}

/** Whether a reply starts with a tool's name and its arguments. */
export const startsWithCall = (text: string, tools: readonly string[]): boolean =>
  tools.includes(NAME_FIRST.exec(text)?.[1] ?? '');

/** Whether a text that starts with a `CALL_TAG` is a call. Amid words, the tag may only be spoken of. */
export const isTaggedCall = (text: string, { tools, startsReply }: CallContext): boolean =>
  startsReply || tools.some((name) => new RegExp(`(?:["'=>\\].]|^\\s*)${name}\\b`, 'm').test(text));

/** Whether a JSON object is a call. A tool's name is not enough, since a container can be called `bash` too. */
export function isJsonCall(text: string, { tools, startsReply }: CallContext): boolean {
  const members = [...text.matchAll(NAME_MEMBER)];
  const keysOfTools = members.filter(([, , name = '']) => tools.includes(name)).map(([, key = '']) => key);
  const argumentsKey = ARGUMENTS_MEMBER.exec(text)?.[1];
  if (keysOfTools.some((key) => argumentsKey || key.startsWith('tool'))) return true;
  if (!startsReply) return false;
  if (keysOfTools.length > 0 && ONLY_A_NAME.test(text)) return true;
  // The model may have made the tool's name up.
  return (members.length > 0 && argumentsKey === 'arguments') || tools.includes(NAME_AS_KEY.exec(text)?.[1] ?? '');
}
