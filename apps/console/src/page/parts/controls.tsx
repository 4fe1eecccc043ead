import type { ComponentChildren, TargetedSubmitEvent } from 'preact';
import { useAction } from '../data/use-action.ts';
import { Icon, type IconName } from './icon.tsx';
import { Failure } from './notice.tsx';

type Values = Record<string, string>;

interface ButtonProps {
  icon?: IconName;
  isPrimary?: boolean;
  children: ComponentChildren;
}

/** A form's own button. While it is busy it keeps the focus, which a disabled button would lose. */
export function Button({
  icon,
  isPrimary,
  isBusy = false,
  onClick,
  children,
}: ButtonProps & { isBusy?: boolean; onClick?: () => void }) {
  const shown = isBusy ? 'busy' : icon;
  return (
    <button
      class={isPrimary ? 'button primary' : 'button'}
      type={onClick ? 'button' : 'submit'}
      aria-disabled={isBusy}
      onClick={onClick}
    >
      {shown && <Icon name={shown} />}
      {children}
    </button>
  );
}

/** A button that does one thing, and says so if that fails. */
export function ActionButton({ work, ...button }: ButtonProps & { work: () => Promise<unknown> }) {
  const { run, isBusy, error } = useAction();
  return (
    <div class="stack-tight">
      <div>
        <Button {...button} isBusy={isBusy} onClick={() => run(work)} />
      </div>
      <Failure message={error} />
    </div>
  );
}

interface FieldProps {
  label: string;
  name: string;
  /** What it starts with. After that the browser keeps what is typed, so a live update leaves it alone. */
  initial?: string;
  placeholder?: string;
  maxLength?: number;
  isWide?: boolean;
  /** For words, and not for names, which a phone must not correct. */
  isProse?: boolean;
}

export function Field({ label, initial, isWide, isProse = false, ...input }: FieldProps) {
  return (
    <label class={isWide ? 'field wide' : 'field'}>
      {label}
      <input
        {...input}
        defaultValue={initial}
        autocomplete="off"
        autocapitalize={isProse ? 'sentences' : 'off'}
        spellcheck={isProse}
      />
    </label>
  );
}

interface ChoiceProps {
  label: string;
  name: string;
  initial: string;
  /** Each value, with its words. */
  choices: Values;
}

export function Choice({ label, name, initial, choices }: ChoiceProps) {
  // The address may hold a value that the list does not.
  const all = { ...choices, [initial]: Object.hasOwn(choices, initial) ? choices[initial] : initial };
  // As for a field, the browser keeps the choice, and a reset of the form brings this one back.
  function markInitial(select: HTMLSelectElement | null): void {
    for (const option of select?.options ?? []) option.defaultSelected = option.value === initial;
  }
  return (
    <label class="field">
      {label}
      <select ref={markInitial} name={name}>
        {Object.entries(all).map(([value, words]) => (
          <option key={value} value={value}>
            {words}
          </option>
        ))}
      </select>
    </label>
  );
}

/** The fields of a form that are filled in, without the spaces around them. */
export function valuesOf(form: HTMLFormElement): Values {
  const values: Values = {};
  for (const [name, value] of new FormData(form)) {
    if (typeof value === 'string' && value.trim() !== '') values[name] = value.trim();
  }
  return values;
}

/** A handler for `onSubmit` that is given the form's values. */
export function submitting(handle: (values: Values) => void) {
  return (event: TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    handle(valuesOf(event.currentTarget));
  };
}
