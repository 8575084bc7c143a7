// The life of the server process, and the requests that the rest of the extension sends to it.

import * as vscode from 'vscode';
import {
  DidChangeConfigurationNotification,
  ExecuteCommandRequest,
  type LanguageClient,
  State,
} from 'vscode-languageclient/node';

import type { ExploreSubject, Requests } from '../protocol';
import { describeError, withoutLinks } from '../text';
import { createClient } from './client';
import { type Candidate, locateServer } from './locate';
import { probeServer } from './probe';
import { clearServerPath, openServerPath, surroundings } from './settings';

export type ServerState = 'starting' | 'running' | 'stopped';

export interface ProofTarget {
  uri: vscode.Uri;
  /** In the function to report on. Without it, the report is on the whole file. */
  position: vscode.Position | undefined;
}

export interface ExploreTarget {
  uri: vscode.Uri;
  subject: ExploreSubject;
}

export class Server {
  private client: LanguageClient | undefined;
  private candidate: Candidate | undefined;
  private currentState: ServerState = 'starting';
  /** Starts and stops wait their turn, since two clients cannot both register the commands. */
  private queue: Promise<void> = Promise.resolve();

  private readonly stateChanged = new vscode.EventEmitter<ServerState>();
  private readonly diagnosticsPublished = new vscode.EventEmitter<vscode.Uri>();
  private readonly proofWanted = new vscode.EventEmitter<ProofTarget>();
  private readonly exploreWanted = new vscode.EventEmitter<ExploreTarget>();
  readonly onExploreWanted = this.exploreWanted.event;
  readonly onStateChanged = this.stateChanged.event;
  readonly onDiagnostics = this.diagnosticsPublished.event;
  readonly onProofWanted = this.proofWanted.event;

  constructor(
    private readonly extensionFolder: string,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  get state(): ServerState {
    return this.currentState;
  }

  get program(): string | undefined {
    return this.candidate?.path;
  }

  restart(): Promise<void> {
    return this.enqueue(() => this.launch(this.locate()));
  }

  /** Restarts only if another program should now be running. */
  applySettings(): Promise<void> {
    return this.enqueue(async () => {
      const candidate = this.locate();
      if (candidate.path !== this.candidate?.path) {
        await this.launch(candidate);
      } else if (this.state !== 'stopped') {
        // The server then asks for the values.
        await this.client?.sendNotification(DidChangeConfigurationNotification.type, {
          settings: null,
        });
      }
    });
  }

  stop(): Promise<void> {
    return this.enqueue(() => this.shutDown());
  }

  /** For a user's command. Another try either mends a stopped server or says why it is stopped. */
  async ensureRunning(): Promise<boolean> {
    await this.enqueue(async () => {
      if (this.state === 'stopped') await this.launch(this.locate());
    });
    return this.state !== 'stopped';
  }

  /** Gives null while the server is stopped. */
  async request<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method]['params'],
  ): Promise<Requests[Method]['result'] | null> {
    await this.queue;
    if (this.client === undefined || this.state === 'stopped') return null;
    return this.client.sendRequest(method, params);
  }

  async execute(command: string, args: unknown[], token: vscode.CancellationToken): Promise<void> {
    await this.client?.sendRequest(ExecuteCommandRequest.type, { command, arguments: args }, token);
  }

  private locate(): Candidate {
    return locateServer(surroundings(this.extensionFolder));
  }

  private enqueue(job: () => Promise<void>): Promise<void> {
    this.queue = this.queue.then(job).catch((error: unknown) => {
      this.log.error(describeError(error));
      this.setState('stopped');
    });
    return this.queue;
  }

  private async launch(candidate: Candidate): Promise<void> {
    this.setState('starting');
    await this.shutDown();
    this.candidate = candidate;
    const probe = await probeServer(candidate);
    if ('problem' in probe) {
      this.setState('stopped');
      // Not awaited: the queue must not wait for the user's answer.
      void this.report(candidate, probe.problem);
      return;
    }
    this.log.info(`Starting funblocks ${probe.version} from ${candidate.path}`);
    const client = createClient(candidate.path, this.log, {
      onDiagnostics: (uri) => this.diagnosticsPublished.fire(uri),
      onExploreWanted: (uri, subject) => this.exploreWanted.fire({ uri, subject }),
      onProofWanted: (uri, position) => this.proofWanted.fire({ uri, position }),
    });
    // After a crash the client starts the server again by itself, a few times.
    client.onDidChangeState(({ newState }) => {
      if (this.client !== client) return;
      if (newState === State.Running) this.setState('running');
      else this.setState(newState === State.Starting ? 'starting' : 'stopped');
    });
    this.client = client;
    await client.start();
  }

  private async shutDown(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // A server that hangs or has died cannot stop politely. The client then kills it.
    await client?.dispose().catch((error: unknown) => this.log.warn(describeError(error)));
  }

  private setState(state: ServerState): void {
    this.currentState = state;
    this.stateChanged.fire(state);
  }

  private async report(candidate: Candidate, problem: string): Promise<void> {
    this.log.error(problem);
    const remedies = new Map([['Open Setting', openServerPath]]);
    if (candidate.origin === 'setting') remedies.set('Clear Setting', clearServerPath);
    remedies.set('Try Again', () => this.restart());
    const choice = await vscode.window.showErrorMessage(withoutLinks(problem), ...remedies.keys());
    if (choice !== undefined) await remedies.get(choice)?.();
  }
}
