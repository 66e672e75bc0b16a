import { inputError } from '../errors';
import { digestOf } from '../graph/digest';
import { requireLlamaServer, serve, type Environment, type Serving } from './llama-server';
import { isLocalName, LOCAL, localModel, type LocalModel } from './local';
import type { Connection, ModelSpec } from './spec';

const identityOf = ({ name, extraDigest }: ModelSpec) => digestOf([name, extraDigest ?? null]);

/** The local models that the user has named, and the servers that have been started for them. */
export class LocalServers {
  private readonly names: Set<string>;
  private readonly started = new Map<string, Promise<Connection>>();
  private stopping = new AbortController();

  constructor(
    private readonly environment: Environment,
    namedBefore: readonly string[] = [],
  ) {
    this.names = new Set([LOCAL, ...namedBefore.filter(isLocalName)]);
  }

  /** Takes a name that the user gave, never one from a run file. */
  admit(name: string) {
    this.names.add(name);
    return localModel(name).spec;
  }

  /** Throws if the model could not be started. It starts nothing. */
  async require(spec: ModelSpec) {
    const model = this.find(spec);
    await requireLlamaServer(this.environment);
    return model;
  }

  connection(spec: ModelSpec, serving: Serving) {
    const { signal } = this.stopping;
    const connection =
      this.started.get(identityOf(spec)) ??
      this.require(spec).then((model) => serve(model, serving, this.environment, signal));
    this.started.set(identityOf(spec), connection);
    return connection;
  }

  stop() {
    this.stopping.abort();
    this.stopping = new AbortController();
    this.started.clear();
  }

  private find(spec: ModelSpec): LocalModel {
    for (const name of this.names) {
      try {
        const model = localModel(name);
        if (identityOf(model.spec) === identityOf(spec)) return model;
      } catch {
        // A file that was named once and is gone.
      }
    }
    throw inputError(
      `This run names "${spec.name}", which is loaded only if you name it too.`,
      'Choose a model for the rerun: --model local:REPO or local:FILE, or "Rerun with Model" in the editor.',
    );
  }
}
