// What Python itself declares.

const EXCEPTION = "args with_traceback add_note";
const MAPPING = "get items keys values";
const MUTABLE_MAPPING = `${MAPPING} clear pop popitem setdefault update`;
const SEQUENCE = "count index";
const MUTABLE_SEQUENCE = `${SEQUENCE} append clear extend insert pop remove reverse`;
const NUMBER = "as_integer_ratio conjugate imag is_integer real";
const ENUM = "name value _missing_ _generate_next_value_ _ignore_ _order_";
const RATIONAL = "conjugate denominator imag numerator real";

/** The members of the types that classes commonly extend, apart from those like `__len__`. */
export const pythonTypes: Readonly<Record<string, string>> = {
  object: "",
  ABC: "",
  Generic: "",
  Protocol: "",
  TypedDict: "",
  NamedTuple: "",
  Enum: ENUM,
  IntEnum: ENUM,
  StrEnum: ENUM,
  Flag: ENUM,
  BaseException: EXCEPTION,
  Exception: EXCEPTION,
  RuntimeError: EXCEPTION,
  ValueError: EXCEPTION,
  TypeError: EXCEPTION,
  KeyError: EXCEPTION,
  LookupError: EXCEPTION,
  Thread: "run start join is_alive name daemon",
  JSONEncoder: "default encode iterencode",
  TestCase: "setUp tearDown setUpClass tearDownClass run id shortDescription maxDiff longMessage",
  Iterable: "",
  Iterator: "",
  Mapping: MAPPING,
  MutableMapping: MUTABLE_MAPPING,
  dict: `${MUTABLE_MAPPING} copy fromkeys`,
  tuple: SEQUENCE,
  Sequence: SEQUENCE,
  MutableSequence: MUTABLE_SEQUENCE,
  list: `${MUTABLE_SEQUENCE} copy sort`,
  int: `${NUMBER} bit_count bit_length denominator from_bytes numerator to_bytes`,
  float: `${NUMBER} from_number fromhex hex`,
  ArithmeticError: EXCEPTION,
  AssertionError: EXCEPTION,
  EOFError: EXCEPTION,
  IndexError: EXCEPTION,
  NotImplementedError: EXCEPTION,
  OverflowError: EXCEPTION,
  Warning: EXCEPTION,
  UserWarning: EXCEPTION,
  DeprecationWarning: EXCEPTION,
  RuntimeWarning: EXCEPTION,
  FutureWarning: EXCEPTION,
  Real: "conjugate imag real",
  Rational: RATIONAL,
  Integral: RATIONAL,
  OrderedDict: `${MUTABLE_MAPPING} copy fromkeys move_to_end`,
  defaultdict: `${MUTABLE_MAPPING} copy default_factory fromkeys`,
  str: `capitalize casefold center count encode endswith expandtabs find format format_map index isalnum isalpha
  isascii isdecimal isdigit isidentifier islower isnumeric isprintable isspace istitle isupper join ljust
  lower lstrip maketrans partition removeprefix removesuffix replace rfind rindex rjust rpartition rsplit
  rstrip split splitlines startswith strip swapcase title translate upper zfill`,
  set: `add clear copy difference difference_update discard intersection intersection_update isdisjoint issubset
  issuperset pop remove symmetric_difference symmetric_difference_update union update`,
  frozenset: `copy difference intersection isdisjoint issubset issuperset symmetric_difference union`,
  date: `ctime day fromisocalendar fromisoformat fromordinal fromtimestamp isocalendar isoformat isoweekday max
  min month replace resolution strftime strptime timetuple today toordinal weekday year`,
  time: `dst fold fromisoformat hour isoformat max microsecond min minute replace resolution second strftime
  strptime tzinfo tzname utcoffset`,
  datetime: `astimezone combine ctime date day dst fold fromisocalendar fromisoformat fromordinal fromtimestamp hour
  isocalendar isoformat isoweekday max microsecond min minute month now replace resolution second strftime
  strptime time timestamp timetuple timetz today toordinal tzinfo tzname utcfromtimestamp utcnow utcoffset
  utctimetuple weekday year`,
  timedelta: `days max microseconds min resolution seconds total_seconds`,
};

export const pythonBuiltIns: string = `ArithmeticError AssertionError AttributeError BaseException BaseExceptionGroup BlockingIOError
  BrokenPipeError BufferError BytesWarning ChildProcessError ConnectionAbortedError ConnectionError
  ConnectionRefusedError ConnectionResetError DeprecationWarning EOFError Ellipsis EncodingWarning
  EnvironmentError Exception ExceptionGroup FileExistsError FileNotFoundError FloatingPointError
  FutureWarning GeneratorExit IOError ImportError ImportWarning IndentationError IndexError
  InterruptedError IsADirectoryError KeyError KeyboardInterrupt LookupError MemoryError
  ModuleNotFoundError NameError NotADirectoryError NotImplemented NotImplementedError OSError
  OverflowError PendingDeprecationWarning PermissionError ProcessLookupError RecursionError ReferenceError
  ResourceWarning RuntimeError RuntimeWarning StopAsyncIteration StopIteration SyntaxError SyntaxWarning
  SystemError SystemExit TabError TimeoutError TypeError UnboundLocalError UnicodeDecodeError
  UnicodeEncodeError UnicodeError UnicodeTranslateError UnicodeWarning UserWarning ValueError Warning
  ZeroDivisionError abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr
  classmethod compile complex delattr dict dir divmod enumerate eval exec filter float format frozenset
  getattr globals hasattr hash hex id input int isinstance issubclass iter len list locals map max
  memoryview min next object oct open ord pow print property range repr reversed round set setattr slice
  sorted staticmethod str sum super tuple type vars zip`;
