import * as vscode from 'vscode';
import { withoutIcons } from './notices';

// VS Code gives a page the focus a moment after it loads or a dialog closes, which would dismiss the next dialog.
const STAYING = { ignoreFocusOut: true };

export const pick = <Item extends vscode.QuickPickItem>(
  items: readonly Item[] | Thenable<readonly Item[]>,
  options: vscode.QuickPickOptions,
) => vscode.window.showQuickPick(items, { ...options, ...STAYING });

export const askText = (options: vscode.InputBoxOptions) => vscode.window.showInputBox({ ...options, ...STAYING });

export const newList = <Item extends vscode.QuickPickItem>(options: Partial<vscode.QuickPick<Item>>) =>
  Object.assign(vscode.window.createQuickPick<Item>(), options, STAYING);

export const newBox = (options: Partial<vscode.InputBox>) =>
  Object.assign(vscode.window.createInputBox(), options, STAYING);

interface Asking {
  title: string;
  placeholder: string;
  suggestions: readonly { value: string; description?: string }[];
  /** What is wrong with a typed value, if anything is. */
  faultIn?: (text: string) => string | undefined;
}

/** A list that also takes a value that is not in it. */
export function pickOrType({ title, placeholder, suggestions, faultIn }: Asking) {
  const items = suggestions.map((one) => ({ ...one, label: withoutIcons(one.value) }));
  const picker = newList<vscode.QuickPickItem & { value: string | undefined }>({
    title,
    placeholder,
    items,
    matchOnDescription: true,
  });
  picker.onDidChangeValue((typed) => {
    const value = typed.trim();
    const fault = faultIn?.(value);
    const own = { value: fault ? undefined : value, label: '$(edit) As typed', description: fault, alwaysShow: true };
    const exact = items.find((item) => item.value === value);
    picker.items = !value || exact ? items : [...items, own];
    if (exact) picker.activeItems = [exact];
  });
  return new Promise<string | undefined>((resolve) => {
    picker.onDidAccept(() => {
      const value = picker.selectedItems[0]?.value;
      if (value === undefined) return;
      resolve(value);
      picker.hide();
    });
    picker.onDidHide(() => {
      resolve(undefined);
      picker.dispose();
    });
    picker.show();
  });
}

export async function askNumber(title: string, prompt: string, usual: number, least: number) {
  const validateInput = (text: string) =>
    /^\d{1,9}$/.test(text.trim()) && Number(text) >= least ? undefined : `Give a whole number from ${least}.`;
  const text = await askText({ title, prompt, value: String(usual), validateInput });
  return text === undefined ? undefined : Number(text);
}
