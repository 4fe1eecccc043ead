// A tarball has no sources and is never built, so its manifest says nothing of either.
export const hooks = {
  beforePacking(manifest) {
    delete manifest.devDependencies;
    delete manifest.scripts;
    for (const target of Object.values(manifest.exports ?? {})) delete target['bowline-source'];
    return manifest;
  },
};
