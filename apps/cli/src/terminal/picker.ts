/** One row of a list to pick from. Its texts may come from anywhere: they are shown as plain text, on one line. */
export interface Choice<Value> {
  label: string;
  /** Stands dimmed after the label. */
  hint?: string | undefined;
  value: Value;
}
