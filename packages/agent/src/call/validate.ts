import { didYouMean, formatBytes, listSome, MAX_MESSAGE_BYTES, refuseDeepNesting, UsageError } from '@bowline/kit';
import { Validator, type OutputUnit } from '@cfworker/json-schema';
import type { Entry } from '../catalogue/catalogue.ts';
import { isJsonObject, type JsonObject } from '../sources/source.ts';

/** Room for the rest of the message. */
const MAX_ARGUMENT_BYTES = MAX_MESSAGE_BYTES - 4096;
const WIDENING = ['patternProperties', 'allOf', 'anyOf', 'oneOf', '$ref'];
/** Keywords whose errors only say that something within them failed. */
const ENCLOSING = new Set(['properties', 'items', 'additionalProperties', 'allOf', '$ref', 'false']);

const validators = new WeakMap<JsonObject, Validator>();

/** A copy as plain JSON, so that nobody can change it between the decision and the run. */
export function copyArguments(tool: string, args: unknown): JsonObject {
  const given = args ?? {};
  if (!isJsonObject(given)) throw new UsageError(`${tool} was not run: its arguments must be one JSON object.`);
  refuseDeepNesting(tool, given);
  const json = JSON.stringify(given);
  if (Buffer.byteLength(json) > MAX_ARGUMENT_BYTES)
    throw new UsageError(`${tool} was not run: its arguments are larger than ${formatBytes(MAX_MESSAGE_BYTES)}.`);
  return JSON.parse(json) as JsonObject;
}

/** A schema that lists arguments means only those: a tool that ignored `dry_run` would really write. */
function unknownArguments(schema: JsonObject, args: JsonObject): string[] {
  const known = Object.keys(isJsonObject(schema.properties) ? schema.properties : {});
  const isOpen = schema.additionalProperties ?? known.length === 0;
  if (isOpen || WIDENING.some((keyword) => keyword in schema)) return [];
  return Object.keys(args)
    .filter((name) => !known.includes(name))
    .map(
      (name) => `unknown argument "${name}".${didYouMean(name, known) || ` Known: ${listSome(known, 24) || 'none'}.`}`,
    );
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
  if (missing !== undefined) return `${place ? `${place}.` : ''}${missing}: is required`;
  return `${place || 'arguments'}: ${error.replace(/^Instance/, 'the value')}`;
}

export function validateArguments({ name, tool }: Entry, args: JsonObject): void {
  let problems = unknownArguments(tool.inputSchema, args);
  if (problems.length === 0) {
    const errors = errorsOf(tool.inputSchema, args);
    const causes = errors.filter(({ keyword }) => !ENCLOSING.has(keyword));
    problems = (causes.length > 0 ? causes : errors).map(describe);
  }
  if (problems.length > 0) throw new UsageError(`${name} was not run: ${problems.slice(0, 5).join('; ')}`);
}
