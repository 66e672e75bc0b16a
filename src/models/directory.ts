import { inputError } from '../errors';
import { digestOf } from '../graph/digest';
import { parseInput } from '../validation';
import type { Serving } from './llama-server';
import { isLocalName } from './local';
import { LocalServers } from './local-servers';
import { BaseUrl, profilesPath, readProfiles, type Profile } from './profiles';
import { RULES } from './names';
import { ReplySettings, type Connection, type ModelSpec } from './spec';

const OPENAI = 'https://api.openai.com/v1';

export interface UserAccess {
  /** An address given with the command. It outranks a profile's. */
  baseUrl?: string | undefined;
  environment: Record<string, string | undefined>;
  profilesFile?: string;
  /** The key that the user stored for this address. */
  storedKey?: (baseUrl: string) => PromiseLike<string | undefined>;
  /** Models that the user chose earlier. A run may use the local ones among them. */
  chosen?: readonly string[];
  /** How this interface gives an address and a key, to end an error message. */
  remedies: { address: string; key: string };
}

export const sameAddress = (a: string, b: string) => a.replace(/\/+$/, '') === b.replace(/\/+$/, '');

const isLocal = ({ name, profile }: ModelSpec) => profile === undefined && isLocalName(name);

/** Turns a model's name into its settings, and its settings into the user's own address and key. */
export class ModelDirectory {
  private readonly local: LocalServers;

  constructor(private readonly access: UserAccess) {
    this.local = new LocalServers(access.environment, access.chosen);
  }

  private profile(name: string | undefined) {
    return name === undefined ? undefined : readProfiles(this.access.profilesFile ?? profilesPath()).get(name);
  }

  /** `name` is `rules`, a profile's name, `local[:REPO or FILE]`, or the endpoint's name for a model. */
  spec(name: string): ModelSpec {
    const profile = name === RULES ? undefined : this.profile(name);
    if (!profile) return isLocalName(name) ? this.local.admit(name) : { name };
    return this.current({ name: profile.model ?? name, profile: name, ...ReplySettings.parse(profile) });
  }

  /** A recorded model, with the extra fields that would be sent today: a run stores only their digest. */
  current(spec: ModelSpec): ModelSpec {
    const profile = this.profile(spec.profile);
    return profile ? { ...spec, extraDigest: profile.extra && digestOf(profile.extra) } : spec;
  }

  /** Throws if a call to this model could not be made. It starts and contacts nothing. */
  async require(spec: ModelSpec) {
    await (isLocal(spec) ? this.local.require(spec) : this.connection(spec));
  }

  /** Stops the servers that `connection` started. */
  close() {
    this.local.stop();
  }

  async connection(spec: ModelSpec, serving: Serving = { frames: [] }): Promise<Connection> {
    if (isLocal(spec)) return this.local.connection(spec, serving);
    const { environment, remedies, baseUrl: given } = this.access;
    const profile = this.profile(spec.profile);
    const usual = environment.OPENAI_BASE_URL || undefined;
    const address = given ?? profile?.baseUrl ?? usual;
    if (address === undefined) throw inputError(`No endpoint is set for the model "${spec.name}".`, remedies.address);
    const baseUrl = parseInput(BaseUrl, address, 'The endpoint', remedies.address);

    const keyRemedy = remedies.key.replace(
      '%',
      this.keyVariable(baseUrl, profile) ?? 'the variable that keyVariable names in its profile',
    );
    const { timeoutSeconds, prices, extra } = profile ?? {};
    return { baseUrl, apiKey: await this.keyFor(baseUrl, profile), keyRemedy, timeoutSeconds, prices, extra };
  }

  /** A key goes only to the address that it was given for. */
  async keyFor(baseUrl: string, profile?: Profile) {
    const variable = this.keyVariable(baseUrl, profile);
    const key = (await this.access.storedKey?.(baseUrl)) ?? (variable && this.access.environment[variable]);
    return key?.trim() || undefined;
  }

  private keyVariable(baseUrl: string, profile: Profile | undefined) {
    const { environment, baseUrl: given } = this.access;
    const own = profile && sameAddress(baseUrl, profile.baseUrl) ? profile.keyVariable : undefined;
    const takesUsualKey = given !== undefined || sameAddress(baseUrl, environment.OPENAI_BASE_URL || OPENAI);
    return own ?? (takesUsualKey ? 'OPENAI_API_KEY' : undefined);
  }
}
