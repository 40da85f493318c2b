packages:
  - apps/*
  - packages/*
  - packages/engines/*
  - packages/features/*
  - tooling/*

catalog:
  "@ast-grep/napi": 0.51.2
  "@modelcontextprotocol/client": 2.6.0
  "@modelcontextprotocol/node": 2.1.2
  "@modelcontextprotocol/sdk": 1.32.3
  "@modelcontextprotocol/server": 2.6.0
  "@vscode/ripgrep": 1.18.0
  commander: 14.0.3
  lru-cache: 11.6.8
  p-limit: 7.3.3
  yaml: 2.9.1
  zod: 4.6.7

# Every native package ships prebuilt, so no install script needs to run.
onlyBuiltDependencies: []
ignoredBuiltDependencies:
  - "@ast-grep/*"
  - esbuild
  - "@photostructure/sqlite"
