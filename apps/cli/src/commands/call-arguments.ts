// A call's arguments as a person types them: `key=value` words, or one JSON object. No error quotes a value, since it
// may be a secret.
import type { Agent } from '@bowline/agent';
import { isJsonObject, normalizeTypes, parseConfig, UsageError, type JsonObject } from '@bowline/kit';

const PAIR = /^([^\s={/]+)=(.*)$/s;
const HOW_TO_WRITE = `Write the arguments as key=value or key="two words", or as one JSON object, such as '{"kind": "pods"}'.`;
const TYPE_NAMES: Readonly<Record<string, string>> = {
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  array: 'a JSON list, such as ["a", "b"]',
  object: 'a JSON object, such as {"a": 1}',
  null: 'null',
};

/** The key and the value's text, if the word is `key=value`. */
export function pairOf(word: string): [key: string, text: string] | undefined {
  const [, key, text = ''] = PAIR.exec(word) ?? [];
  return key === undefined ? undefined : [key, text];
}

/** The schema of each argument, by its name. */
export function parametersOf({ properties }: JsonObject): Map<string, JsonObject> {
  const entries = Object.entries(isJsonObject(properties) ? properties : {});
  return new Map(entries.map(([name, parameter]) => [name, isJsonObject(parameter) ? parameter : {}]));
}

/** What the text says as JSON, or else the text. */
export function jsonOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** One schema for each type that the argument may have. None if it may be anything. */
function alternativesOf(parameter: JsonObject): (JsonObject & { type: string })[] {
  const members = parameter.anyOf ?? parameter.oneOf;
  if (Array.isArray(members)) return members.filter(isJsonObject).flatMap(alternativesOf);
  const types = [parameter.type].flat().filter((type) => typeof type === 'string');
  return types.map((type) => ({ ...parameter, type }));
}

/** The text as a value of this schema's type, or undefined if it is none. */
function readAs(text: string, schema: JsonObject & { type: string }): unknown {
  if (schema.type === 'null') return text === 'null' ? null : undefined;
  const { value } = normalizeTypes({ properties: { value: schema }, required: ['value'] }, { value: text });
  return typeof value === 'string' || value === null ? undefined : value;
}

function typedValue(key: string, text: string, parameter: JsonObject): unknown {
  const alternatives = alternativesOf(parameter);
  if (alternatives.length === 0) return jsonOrText(text);
  const mayBeText = alternatives.some(({ type }) => type === 'string');
  // Where a text will do, only brackets make it something else.
  if (mayBeText && !/^[[{]/.test(text)) return text;
  const value = alternatives.map((schema) => readAs(text, schema)).find((read) => read !== undefined);
  if (value !== undefined) return value;
  if (mayBeText) return text;
  throw new UsageError(`${key} takes ${alternatives.map(({ type }) => TYPE_NAMES[type] ?? type).join(' or ')}.`);
}

/** Gives each value the type that the schema has for it. An unknown key keeps its text, for validation to report. */
export function parsePairs(words: readonly string[], schema: JsonObject): JsonObject {
  const parameters = parametersOf(schema);
  const values = new Map<string, unknown>();
  for (const [index, word] of words.entries()) {
    const pair = pairOf(word);
    if (!pair) throw new UsageError(`Argument ${index + 1} has no key. ${HOW_TO_WRITE}`);
    const [key, text] = pair;
    if (values.has(key)) throw new UsageError(`${key} is given twice. A list is written as JSON: ${key}=["a", "b"].`);
    const parameter = parameters.get(key);
    values.set(key, parameter ? typedValue(key, text, parameter) : text);
  }
  return Object.fromEntries(values);
}

/** Parses one JSON object with the config's parser, whose errors quote nothing. */
export function parseJsonArguments(text: string): JsonObject {
  if (!/^\s*(?:[{/]|$)/.test(text)) throw new UsageError(HOW_TO_WRITE);
  return parseConfig(text, 'arguments').data;
}

/** The arguments that these words give the tool. */
export async function callArguments(agent: Agent, tool: string, words: readonly string[]): Promise<JsonObject> {
  const [first = ''] = words;
  if (words.length <= 1 && !pairOf(first)) return parseJsonArguments(first);
  const found = (await agent.tools()).find(({ name, denied }) => name === tool && !denied);
  return parsePairs(words, found?.inputSchema ?? {});
}
