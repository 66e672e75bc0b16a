import { useId } from 'react';

interface Props<Value> {
  label: string;
  options: { id: Value; title: string }[];
  value: Value | null | undefined;
  onChange: (value: Value) => void;
}

/** A radio group that shows every choice at once. */
export function Chips<Value extends string>({ label, options, value, onChange }: Props<Value>) {
  const name = useId();
  return (
    <fieldset className="chips">
      <legend>{label}</legend>
      {options.map(({ id, title }) => (
        <label key={id}>
          <input type="radio" name={name} checked={id === value} onChange={() => onChange(id)} />
          {title}
        </label>
      ))}
    </fieldset>
  );
}
