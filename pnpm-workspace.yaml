packages: [packages/*, plugins/*]
updateNotifier: false
allowBuilds: { pnpm: true, '@swc/core': false, '@parcel/watcher': false, unrs-resolver: false }
# The terminal library wants it only on Windows, and it is larger than all of Troupe.
overrides: { '@earendil-works/pi-tui>koffi': '-' }
