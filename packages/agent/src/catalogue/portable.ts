// Names and schemas as every provider accepts them. Calls are still checked against the source's own schema.
import { createHash } from 'node:crypto';
import { isJsonObject, type JsonObject } from '../sources/source.ts';

const LONGEST_NAME = 64;
const PROPERTY_NAME = /^[\w.-]{1,64}$/;
const TYPES = new Set(['object', 'array', 'string', 'number', 'integer', 'boolean']);
const BOUNDS = ['minimum', 'maximum', 'minLength', 'maxLength', 'minItems', 'maxItems'];
const DEEPEST = 10;
const MOST_NODES = 2000;
const MAX_SCHEMA_LENGTH = 100_000;

export function portableName(name: string): string {
  const clean = name.replace(/[^\w-]/g, '_').replace(/^(?=[\d-])/, '_');
  if (clean.length <= LONGEST_NAME) return clean;
  return `${clean.slice(0, LONGEST_NAME - 9)}_${createHash('sha256').update(name).digest('hex').slice(0, 8)}`;
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : value === undefined ? [] : [value]);
const objectOf = (value: unknown): JsonObject => (isJsonObject(value) ? value : {});

function pointedAt(root: JsonObject, reference: string): unknown {
  if (!reference.startsWith('#')) return undefined;
  const steps = reference.split('/').slice(1);
  return steps.reduce<unknown>(
    (node, step) => (node as JsonObject | undefined)?.[step.replaceAll('~1', '/').replaceAll('~0', '~')],
    root,
  );
}

function merged(schemas: JsonObject[]): JsonObject {
  const all = Object.assign({}, ...schemas) as JsonObject;
  if (all.type !== 'object') return all;
  const required = [...new Set(schemas.flatMap((schema) => listOf(schema.required)))];
  const properties = Object.assign({}, ...schemas.map((schema) => schema.properties)) as JsonObject;
  return { ...all, properties, ...(required.length > 0 && { required }) };
}

/** Throws, with the reason, for a schema that cannot be adapted. */
export function portableSchema(root: JsonObject): JsonObject {
  let nodes = 0;

  function ownPart(node: JsonObject, adaptChild: (child: unknown) => JsonObject): JsonObject {
    const types = listOf(node.type).filter((type) => TYPES.has(type as string));
    const type = types[0] ?? (node.properties ? 'object' : node.items ? 'array' : undefined);
    const part: JsonObject = type === undefined ? {} : { type };
    const notes = typeof node.description === 'string' ? [node.description] : [];
    const choices = listOf(node.enum ?? node.const).filter((choice) => choice !== null);
    if (choices.length > 0 && choices.every((choice) => typeof choice === 'string'))
      Object.assign(part, { type: 'string', enum: choices });
    else if (choices.length > 0) notes.push(`One of ${JSON.stringify(choices)}.`);
    if (notes.length > 0) part.description = notes.join(' ');
    for (const bound of BOUNDS) if (typeof node[bound] === 'number') part[bound] = node[bound];
    if (node.default != null) part.default = node.default;
    if (type === 'array') part.items = adaptChild(listOf(node.items)[0]);
    if (type !== 'object') return part;

    const properties = Object.entries(objectOf(node.properties));
    const odd = properties.find(([name]) => !PROPERTY_NAME.test(name));
    if (odd) throw new Error(`providers reject the argument name "${odd[0]}"`);
    part.properties = Object.fromEntries(properties.map(([name, child]) => [name, adaptChild(child)]));
    const required = listOf(node.required).filter((name) => properties.some(([known]) => known === name));
    if (required.length > 0) part.required = required;
    const further = node.additionalProperties;
    if (further !== undefined) part.additionalProperties = isJsonObject(further) ? adaptChild(further) : !!further;
    return part;
  }

  function adapt(value: unknown, depth: number, followed: readonly string[]): JsonObject {
    if (++nodes > MOST_NODES) throw new Error('its schema is too large');
    if (!isJsonObject(value) || depth > DEEPEST) return {};
    const adaptChild = (child: unknown): JsonObject => adapt(child, depth + 1, followed);
    const parts = listOf(value.allOf).map(adaptChild);
    if (typeof value.$ref === 'string') {
      const isCycle = followed.includes(value.$ref);
      parts.push(isCycle ? { type: 'object' } : adapt(pointedAt(root, value.$ref), depth, [...followed, value.$ref]));
    }
    const branches = listOf(value.anyOf ?? value.oneOf)
      .filter((branch) => objectOf(branch).type !== 'null')
      .map(adaptChild)
      .filter((branch) => branch.type !== undefined || branch.anyOf !== undefined);
    if (branches.length === 1) parts.push(...branches);
    // No provider takes a union at the top, so there every branch's arguments are offered.
    else if (depth === 0) parts.push(...branches.map(({ type, properties }) => ({ type, properties })));
    else if (branches.length > 0) parts.push({ anyOf: branches });
    return merged([...parts, ownPart(value, adaptChild)]);
  }

  const schema = adapt({ type: 'object', ...root }, 0, []);
  if (schema.type !== 'object') throw new Error('its arguments are not an object');
  if (JSON.stringify(schema).length > MAX_SCHEMA_LENGTH) throw new Error('its schema is too large');
  return schema;
}
