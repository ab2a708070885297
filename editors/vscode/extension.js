// Starts `ludex lsp`. Everything but the colours comes from there.
const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = (context) => {
  const command = workspace.getConfiguration("ludex").get("command");
  // A table is saved by a spreadsheet, which the server would not otherwise hear of.
  const watcher = workspace.createFileSystemWatcher("**/*.{rules,scenario,csv,tsv,xlsx,xlsm,ods}");
  context.subscriptions.push(watcher);
  client = new LanguageClient(
    "ludex",
    "Ludex",
    { command, args: ["lsp"] },
    {
      documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "ludex" })),
      synchronize: { fileEvents: watcher },
    },
  );
  return client.start();
};

exports.deactivate = () => client?.stop();
