import { languageOfPath } from "@dowse/languages";

const SECRET_FOLDER =
  /(^|\/)((\.ssh|\.aws|\.gnupg|\.azure|\.kube|\.credentials|\.config\/gcloud)(\/|$)|\.env(s|rc)?([._-][^/]*)?\/|\.docker\/config\.json)/i;

const SECRET_NAME = new RegExp(
  `^(${[
    /\.env(?!iron|oy|elope).*|\.environment([._-].*)?|.+\.env(\.(local|dev(elopment)?|prod(uction)?|staging|test))?/,
    /id_(rsa|dsa|ecdsa|ed25519)([_-][\w-]+)?(\.txt)?/,
    /.+\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx)/,
    /\.npmrc|[._]netrc|\.pypirc|\.pgpass|\.htpasswd|\.git-credentials|\.vault-token|\.dockercfg/,
    /.+\.tfvars(\.json)?|.+\.tfstate(\..+)?/,
    /(.*[._-])?(credentials?|service[_-]?account(_?key)?|client[_-]secrets?)([._-].*)?\.json/,
    /\.?(secrets|credentials)([._-].*)?\.(json|ya?ml|toml|ini|properties|conf|cfg|xml|csv|txt)|\.?credentials/,
    /.+[._-](secrets|credentials)(\.[\w-]+)?\.(json|ya?ml|toml)/,
    /(.+\.)?kubeconfig([._-][\w-]+)?|.+[_-]kubeconfig/,
  ]
    .map(({ source }) => source)
    .join("|")})$`,
  "is",
);

/** These show the shape of a secret file, without its values. */
const EXAMPLE =
  /[._-](example|sample|template|schema)(\.(json|ya?ml|toml|ini|properties|conf|cfg|xml|csv|txt))?$|^\.env.*[._-](dist|defaults)$|^(example|sample|template)\.env$/i;

/** What editors, file managers and people add to a name when they keep a copy. */
const COPY_MARK = new RegExp(
  [
    /[._-](bak|backup|bkp?|old|orig(inal)?|saved?|copy|prev|new|te?mp|disabled|off)([._-]?\d+)*$/,
    /\.(rej|sw[a-p]|un~|kate-swp|~\d+~)$|(\.\d|[_-]\d{4})[\d._-]*$|~$/,
    /( (- )?copy( \d+)?| \(\d+\))(?=(\.\w+)?$)|^copy of /,
  ]
    .map(({ source }) => source)
    .join("|"),
  "i",
);

/** Judged by name alone, on a path with `/` separators. A folder's must end in one: `credentials/` holds code. */
export function isSecretPath(path: string): boolean {
  return isInSecretFolder(path) || isSecretName(path.slice(path.lastIndexOf("/") + 1));
}

function isInSecretFolder(path: string): boolean {
  const asOriginals = path.replace(/(?<=^|\/)\.[^/]+(?=\/)/g, (folder) => folder.replace(COPY_MARK, ""));
  return SECRET_FOLDER.test(path) || (asOriginals !== path && SECRET_FOLDER.test(asOriginals));
}

function isSecretName(name: string): boolean {
  // Emacs saves `x` as `#x#`, and Vim as `.x.swp`, with no second dot if `x` starts with one.
  const original = name.replace(/^#(.+)#$|^\.#(.+)$/s, "$1$2").replace(COPY_MARK, "");
  if (original !== name)
    return isSecretName(original) || (original[0] === "." && isSecretName(original.slice(1)));
  return SECRET_NAME.test(name) && !EXAMPLE.test(name) && !isSourceCode(name);
}

/** A shell script with such a name, as `.env.sh`, is there to export the values. */
function isSourceCode(name: string): boolean {
  const language = languageOfPath(name);
  return language !== undefined && !language.data && !language.holdsSettings && !language.outlineOnly;
}
