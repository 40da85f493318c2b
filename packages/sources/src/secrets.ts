import { languageOfPath } from "@dowse/languages";

const SECRET_FOLDER =
  /(^|\/)((\.ssh|\.aws|\.gnupg|\.azure|\.kube|\.credentials|\.config\/gcloud)(\/|$)|\.env(s|rc)?([._-][^/]*)?\/|\.docker\/config\.json)/i;

const SECRET_NAME = new RegExp(
  `^(${[
    /\.env(?!iron|oy|elope).*|\.environment([._-].*)?|.+\.env(\.(local|dev(elopment)?|prod(uction)?|staging|test))?/,
    /id_(rsa|dsa|ecdsa|ed25519)([_-][\w-]+)?/,
    /.+\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx)/,
    /\.npmrc|[._]netrc|\.pypirc|\.pgpass|\.htpasswd|\.git-credentials|\.vault-token|\.dockercfg/,
    /.+\.tfvars(\.json)?|.+\.tfstate(\..+)?/,
    /(.*[._-])?(credentials?|service[_-]?account(_?key)?|client[_-]secrets?)([._-].*)?\.json/,
    /\.?(secrets|credentials)([._-].*)?\.(json|ya?ml|toml|ini|properties)|\.?credentials/,
    /.+[._-](secrets|credentials)\.(json|ya?ml|toml)/,
    /(.+\.)?kubeconfig([._-][\w-]+)?/,
  ]
    .map(({ source }) => source)
    .join("|")})$`,
  "is",
);

/** These show the shape of a secret file, without its values. */
const EXAMPLE =
  /[._-](example|sample|template|schema)(\.(json|ya?ml|toml))?$|^\.env.*[._-](dist|defaults)$|^(example|sample|template)\.env$/i;

/** What editors and people add to a name when they keep a copy. */
const COPY_MARK =
  /(\.(bak|backup|bkp?|old|orig|save|saved|copy|prev|new|tmp|temp|rej|sw[a-p]|un~|kate-swp|~\d+~|\d[\d._-]*)([._-]?\d+)*|~| copy( \d+)?| \(\d+\))$/i;

/** Judged by name alone, on a path with `/` separators. A folder's must end in one: `credentials/` holds code. */
export function isSecretPath(path: string): boolean {
  return SECRET_FOLDER.test(path) || isSecretName(path.slice(path.lastIndexOf("/") + 1));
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
