// The only module that knows the toolkit, so that replacing it means changing one file.
import {
  VSCodeButton,
  VSCodeCheckbox,
  VSCodeDropdown,
  VSCodeOption,
  VSCodeTextArea,
  VSCodeTextField,
} from '@vscode/webview-ui-toolkit/react';
import type { KeyboardEvent, ReactNode } from 'react';
import { classes } from './names';

export function Icon({ name, className }: { name: string; className?: string | undefined }) {
  const spin = name === 'loading' && 'codicon-modifier-spin';
  return <span className={classes('codicon', `codicon-${name}`, spin, className)} aria-hidden />;
}

type Severity = 'error' | 'warning' | 'info';

export function Notice({ severity, text, children }: { severity: Severity; text: string; children?: ReactNode }) {
  return (
    <div className={`notice ${severity}`} role={severity === 'error' ? 'alert' : undefined}>
      <Icon name={severity} />
      <p>{text}</p>
      {children}
    </div>
  );
}

interface Pressable {
  onClick: () => void;
  disabled?: boolean;
}

export function Button(props: Pressable & { children: ReactNode; icon?: string; primary?: boolean; title?: string }) {
  const { children, icon, primary, disabled = false, onClick, title } = props;
  return (
    <VSCodeButton
      appearance={primary ? 'primary' : 'secondary'}
      disabled={disabled}
      title={title}
      onClick={disabled ? undefined : onClick}
    >
      {icon && <span slot="start" className={`codicon codicon-${icon}`} aria-hidden />}
      {children}
    </VSCodeButton>
  );
}

/** Takes a page's place when its file cannot be shown. */
export function Unshowable({ what, message, onOpen }: { what: string; message: string; onOpen: () => void }) {
  return (
    <main className="unshowable">
      <h1>This {what} cannot be shown</h1>
      <Notice severity="error" text={message} />
      <Button onClick={onOpen}>Open as Text</Button>
    </main>
  );
}

/** A toolbar's button. `text` is shown beside the icon where there is room. */
export function IconButton(props: Pressable & { icon: string; label: string; text?: string }) {
  const { icon, label, text, ...rest } = props;
  return (
    <button type="button" className="tool" aria-label={text ?? label} title={label} {...rest}>
      <Icon name={icon} />
      {text && <span>{text}</span>}
    </button>
  );
}

interface Input<Value> {
  label: string;
  value: Value;
  onChange: (value: Value) => void;
  disabled?: boolean;
}

const valueOf = ({ target }: { target: unknown }) => (target as HTMLInputElement).value;

export function TextInput(props: Input<string> & { rows?: number; placeholder?: string; icon?: string }) {
  const { label, value, onChange, disabled = false, rows, placeholder = '', icon } = props;
  const shared = {
    className: 'control',
    value,
    placeholder,
    readOnly: disabled,
    onInput: (event: { target: unknown }) => onChange(valueOf(event)),
  };
  return rows ? (
    <VSCodeTextArea {...shared} rows={rows} resize="vertical">
      {label}
    </VSCodeTextArea>
  ) : (
    <VSCodeTextField {...shared}>
      {label}
      {icon && <span slot="start" className={`codicon codicon-${icon}`} aria-hidden />}
    </VSCodeTextField>
  );
}

export function Checkbox({ label, value, onChange, disabled = false }: Input<boolean>) {
  // The toolkit also reports a change that came from `checked`.
  const changed = ({ target }: { target: unknown }) =>
    (target as HTMLInputElement).checked !== value && onChange(!value);
  return (
    <VSCodeCheckbox className="control" checked={value} disabled={disabled} onChange={changed}>
      {label}
    </VSCodeCheckbox>
  );
}

export function Dropdown(props: Input<string> & { options: { value: string; text: string }[] }) {
  const { label, value, onChange, disabled = false, options } = props;
  return (
    <VSCodeDropdown
      // It does not notice options that change under it.
      key={JSON.stringify(options)}
      className="control"
      aria-label={label}
      value={value}
      disabled={disabled}
      onChange={(event) => valueOf(event) !== value && onChange(valueOf(event))}
    >
      {options.map((option) => (
        <VSCodeOption key={option.value} value={option.value} selected={option.value === value}>
          {option.text}
        </VSCodeOption>
      ))}
    </VSCodeDropdown>
  );
}

interface TabsProps<Tab> extends Input<Tab> {
  tabs: readonly Tab[];
  /** The chosen tab's content. */
  children: ReactNode;
}

export function Tabs<Tab extends string>({ label, tabs, value, onChange, children }: TabsProps<Tab>) {
  function onKeyDown({ key, currentTarget }: KeyboardEvent) {
    const by = { ArrowLeft: tabs.length - 1, ArrowRight: 1 }[key];
    if (by === undefined) return;
    const index = (tabs.indexOf(value) + by) % tabs.length;
    onChange(tabs[index] ?? value);
    currentTarget.querySelectorAll('button')[index]?.focus();
  }
  return (
    <>
      <div role="tablist" aria-label={label} onKeyDown={onKeyDown}>
        {tabs.map((tab) => (
          <button
            key={tab}
            type="button"
            role="tab"
            aria-selected={tab === value}
            tabIndex={tab === value ? 0 : -1}
            onClick={() => onChange(tab)}
          >
            {tab}
          </button>
        ))}
      </div>
      <div role="tabpanel" aria-label={value} tabIndex={0}>
        {children}
      </div>
    </>
  );
}
