packages:
  - apps/*
  - packages/*

engineStrict: true
saveExact: true

allowBuilds:
  cpu-features: false
  ssh2: false

patchedDependencies:
  # On Node 20, an object that starts with a spread and then adds a key gets a new hidden class each time. js-yaml's states
  # are such objects, so after a few calls it slows down: parsing, to less than half its speed.
  js-yaml@5.6.1: patches/js-yaml.patch
  # Lets ssh2 carry OpenSSH certificates, and sign and verify with the keys in them. packages/ssh decides whom to trust.
  ssh2@2.0.0: patches/ssh2.patch

# One version of whatever two packages use. Newer majors of most of these need Node 22.
catalog:
  '@modelcontextprotocol/sdk': 1.32.3
  diff: 10.0.1
  fast-check: 4.11.1
  jose: 6.3.1
  js-yaml: 5.6.1
  marked: 18.4.5
  undici: 7.30.5
  vitest: 4.1.12
  zod: 4.6.7
