packages: [packages/*, plugins/*]
updateNotifier: false
allowBuilds: { pnpm: true, '@swc/core': false, '@parcel/watcher': false, unrs-resolver: false }
overrides:
  # The terminal library wants it only on Windows, and it is larger than all of Troupe.
  '@earendil-works/pi-tui>koffi': '-'
  # Only its data files are read, to make the model catalogue.
  '@earendil-works/pi-ai>@anthropic-ai/sdk': '-'
  '@earendil-works/pi-ai>@aws-sdk/client-bedrock-runtime': '-'
  '@earendil-works/pi-ai>@aws-sdk/credential-provider-node': '-'
  '@earendil-works/pi-ai>@earendil-works/pi-schema': '-'
  '@earendil-works/pi-ai>@earendil-works/pi-telemetry': '-'
  '@earendil-works/pi-ai>@google/genai': '-'
  '@earendil-works/pi-ai>@smithy/node-http-handler': '-'
  '@earendil-works/pi-ai>openai': '-'
  '@earendil-works/pi-ai>partial-json': '-'
  # The last releases of Azure's libraries that support Node 20.
  '@azure/abort-controller': 2.1.2
  '@azure/core-auth': 1.10.1
  '@azure/core-client': 1.10.2
  '@azure/core-rest-pipeline': 1.24.0
  '@azure/core-tracing': 1.3.1
  '@azure/core-util': 1.13.1
  '@azure/logger': 1.3.0
  '@typespec/ts-http-runtime': 0.3.6
