import type { RenameRules } from "../resolution.ts";

const SORTABLE = ["Len() int", "Less(int, int) bool", "Swap(int, int)"];

export const goRename: RenameRules = {
  usedFrom: /\.(s|y|tmpl|gotmpl|gohtml|templ)$/,
  calledByName: /^func (?:main|init|TestMain)\(/,
  outsideTypes: { Mutex: "Lock Unlock", RWMutex: "Lock Unlock RLock RUnlock" },
  standardModules: /^[^./]+(\/|$)/,
  outsideInterfaces: {
    error: ["Error() string"],
    "what errors.Unwrap takes": ["Unwrap() error"],
    "what errors.Is takes": ["Is(error) bool"],
    "what errors.As takes": ["As(any) bool"],
    "fmt.Stringer": ["String() string"],
    "fmt.GoStringer": ["GoString() string"],
    "fmt.Formatter": ["Format(State, rune)"],
    "io.Reader": ["Read([]byte) (int, error)"],
    "io.Writer": ["Write([]byte) (int, error)"],
    "io.Closer": ["Close() error"],
    "io.Seeker": ["Seek(int64, int) (int64, error)"],
    "io.ReaderAt": ["ReadAt([]byte, int64) (int, error)"],
    "io.WriterAt": ["WriteAt([]byte, int64) (int, error)"],
    "io.ReaderFrom": ["ReadFrom(Reader) (int64, error)"],
    "io.WriterTo": ["WriteTo(Writer) (int64, error)"],
    "io.ByteReader": ["ReadByte() (byte, error)"],
    "io.ByteWriter": ["WriteByte(byte) error"],
    "io.RuneReader": ["ReadRune() (rune, int, error)"],
    "io.StringWriter": ["WriteString(string) (int, error)"],
    "sort.Interface": SORTABLE,
    "heap.Interface": [...SORTABLE, "Push(any)", "Pop() any"],
    "sync.Locker": ["Lock()", "Unlock()"],
    "flag.Value": ["String() string", "Set(string) error"],
    "http.Handler": ["ServeHTTP(ResponseWriter, *Request)"],
    "http.RoundTripper": ["RoundTrip(*Request) (*Response, error)"],
    "http.ResponseWriter": ["Header() Header", "WriteHeader(int)"],
    "json.Marshaler": ["MarshalJSON() ([]byte, error)"],
    "json.Unmarshaler": ["UnmarshalJSON([]byte) error"],
    "encoding.TextMarshaler": ["MarshalText() ([]byte, error)"],
    "encoding.TextUnmarshaler": ["UnmarshalText([]byte) error"],
    "encoding.BinaryMarshaler": ["MarshalBinary() ([]byte, error)"],
    "encoding.BinaryUnmarshaler": ["UnmarshalBinary([]byte) error"],
    "sql.Scanner": ["Scan(any) error"],
    "driver.Valuer": ["Value() (Value, error)"],
    "fs.FS": ["Open(string) (File, error)"],
  },
  // `var _ pkg.Contract = (*T)(nil)`.
  assertedTypes: (text, type) =>
    Array.from(text.matchAll(/\b_\s+(\w+\.\w+)\s*=\s*(?:new)?[(*&]*(\w+)/g)).flatMap(
      ([, contract = "", fitting]) => (fitting === type ? contract : []),
    ),
};
