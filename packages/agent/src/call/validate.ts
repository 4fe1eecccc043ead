import { didYouMean, formatBytes, listSome, MAX_MESSAGE_BYTES, refuseDeepNesting, UsageError } from '@bowline/kit';
import { Validator, type OutputUnit } from '@cfworker/json-schema';
import type { CatalogueEntry } from '../catalogue/catalogue.ts';
import { isJsonObject, type JsonObject } from '../sources/source.ts';

/** Leaves room for the rest of the message that carries the arguments. */
const MAX_ARGUMENT_BYTES = MAX_MESSAGE_BYTES - 4096;
/** Keywords with which a schema may allow arguments that its `properties` do not list. */
const WIDENING = ['patternProperties', 'allOf', 'anyOf', 'oneOf', '$ref'];
/** Keywords whose errors only say that something within them failed. */
const ENCLOSING = new Set(['properties', 'items', 'additionalProperties', 'allOf', '$ref', 'false']);
const MOST_PROBLEMS = 5;

const validators = new WeakMap<JsonObject, Validator>();

/** Copies the arguments as plain JSON, so that nobody can change them between the decision and the run. */
export function copyArguments(tool: string, args: unknown): JsonObject {
  const given = args ?? {};
  if (!isJsonObject(given)) throw new UsageError(`${tool} was not run: its arguments must be one JSON object.`);
  refuseDeepNesting(tool, given);
  const json = JSON.stringify(given);
  if (Buffer.byteLength(json) > MAX_ARGUMENT_BYTES)
    throw new UsageError(`${tool} was not run: its arguments are larger than ${formatBytes(MAX_MESSAGE_BYTES)}.`);
  return JSON.parse(json) as JsonObject;
}

/**
 * Unless the schema says otherwise, an unlisted argument is refused: a tool that ignored `dry_run` would really write.
 */
function unknownArguments(schema: JsonObject, args: JsonObject): string[] {
  const known = Object.keys(isJsonObject(schema.properties) ? schema.properties : {});
  const isOpen = schema.additionalProperties ?? known.length === 0;
  if (isOpen || WIDENING.some((keyword) => keyword in schema)) return [];
  const unknown = Object.keys(args).filter((name) => !known.includes(name));
  if (unknown.length === 0) return [];
  // The nearest name may be the wrong one, and a model that is given no other keeps trying it.
  const problems = unknown
    .slice(0, MOST_PROBLEMS)
    .map((name) => `unknown argument "${name}".${didYouMean(name, known)}`);
  return [`${problems.join(' ')} Its arguments are: ${listSome(known, 24) || 'none'}.`];
}

function errorsOf(schema: JsonObject, args: JsonObject): OutputUnit[] {
  try {
    const validator = validators.get(schema) ?? new Validator(structuredClone(schema), '2019-09', false);
    validators.set(schema, validator);
    return validator.validate(args).errors;
  } catch {
    // A schema that cannot be compiled leaves the checking to the tool.
    return [];
  }
}

function describe({ instanceLocation, error }: OutputUnit): string {
  const place = decodeURI(instanceLocation.slice(2)).replaceAll('/', '.');
  const missing = /required property "(.*)"/.exec(error)?.[1];
  if (missing !== undefined) return place ? `${place}.${missing}: is required` : `${missing}: is required`;
  return `${place || 'arguments'}: ${error.replace(/^Instance/, 'the value')}`;
}

/** Throws a `UsageError` that says what is wrong, if the arguments do not fit the tool's schema. */
export function validateArguments({ name, tool }: CatalogueEntry, args: JsonObject): void {
  let problems = unknownArguments(tool.inputSchema, args);
  if (problems.length === 0) {
    const errors = errorsOf(tool.inputSchema, args);
    const causes = errors.filter(({ keyword }) => !ENCLOSING.has(keyword));
    problems = (causes.length > 0 ? causes : errors).map(describe);
  }
  if (problems.length > 0) throw new UsageError(`${name} was not run: ${problems.slice(0, MOST_PROBLEMS).join('; ')}`);
}
