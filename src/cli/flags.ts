// What `program.ts` hands each command. Values are validated where they are used.
import type { HostSettings } from '../runs/open-host';
import type { OptionChanges } from '../runs/settings';

export interface HostFlags
  extends
    Omit<HostSettings, 'folder'>,
    Pick<OptionChanges, 'detector' | 'precision' | 'device' | 'geometry' | 'preset'> {
  json?: boolean;
}

export interface AgentFlags extends HostFlags, Omit<OptionChanges, 'roleModels'> {
  roleModel?: string[];
}

export interface RunFlags extends AgentFlags {
  question: string;
  choice?: string[];
  agent: string;
  frames: number;
  out?: string;
}

export interface ShowFlags {
  json?: boolean;
  node?: string;
  branch?: string;
}

export interface ChangeFlags extends AgentFlags {
  branch?: string;
  dryRun?: boolean;
}

export interface EditFlags extends ChangeFlags {
  set?: string[];
  release?: boolean;
}

export interface RerunFlags extends ChangeFlags {
  retake?: string[];
  times?: number;
}

export interface FramesFlags extends HostFlags {
  frames: number;
  out: string;
}

export interface OpFlags extends HostFlags {
  args?: string;
  plan?: string;
  list?: boolean;
  frames: number;
}
