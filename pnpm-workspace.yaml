packages: [packages/*, plugins/*]
updateNotifier: false
allowBuilds: { pnpm: true, '@swc/core': false, '@parcel/watcher': false, unrs-resolver: false }
