import { META, type ListedTool } from '../tools/protocol.ts';

const REJECTED_KEYWORDS = /"(anyOf|oneOf|allOf|\$ref|exclusiveMinimum|exclusiveMaximum)":|"(type)":\[/;

/** Where a server's tools break the rules for all tools. For each server's catalogue test, which expects none. */
export function catalogueFaults(tools: readonly ListedTool[]): string[] {
  return tools.flatMap(({ name, description, inputSchema, annotations, _meta }) => {
    const rules: [holds: boolean, fault: string][] = [
      [/^[\w-]{1,64}$/.test(name), 'a name that providers reject'],
      [tools.filter((other) => other.name === name).length === 1, 'a name that is used twice'],
      [description.length >= 20 && description.length <= 1024, 'a description outside 20 to 1,024 characters'],
      [!REJECTED_KEYWORDS.test(JSON.stringify(inputSchema)), 'a union, reference or exclusive bound'],
      [inputSchema.additionalProperties === false, 'room for unknown arguments'],
      [annotations.readOnlyHint === (_meta[META.effect] === 'read'), 'annotations that contradict its effect'],
    ];
    return rules.filter(([holds]) => !holds).map(([, fault]) => `${name} has ${fault}`);
  });
}
