package dev.spar.it.differential;

import dev.spar.it.differential.Kind.Scalar;
import java.util.Arrays;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The shapes of scalar expressions. {@code <I>} is an expression of the {@link Scalar} with that
 * letter, {@code <=>} one of the kind being written, {@code <?>} one of some kind that is the same
 * throughout the template, and {@code {a|b}} is a or b.
 */
final class Templates {
  private static final Pattern HOLE = Pattern.compile("<([A-Z=?])>");

  private Templates() {}

  static String fillHoles(String template, Function<Character, String> filler) {
    return HOLE.matcher(template)
        .replaceAll(hole -> Matcher.quoteReplacement(filler.apply(hole.group(1).charAt(0))));
  }

  static final String[] CHOICES =
      lines(
          """
          if(<B>,<=>,<=>)  if(<B>,<=>,<=>)  if(<B>,<=>)  if(<?>,<=>,<=>)  if(<B>:<=>,<B>:<=>;<=>)
          case(<?>,<?>:<=>,<?>:<=>;<=>)  case(<I>,1:<=>,null:<=>)  ifn(<=>,<=>)  nvl(<=>,<=>,<=>)
          {min|max}(<=>,<=>)  [<=>,<=>].m(<I>)  [<=>,<=>](if(<B>,1,2))
          """);

  /** These carry state from member to member. */
  static final String[] RUNNING_NUMBERS =
      lines(
          """
          cum(<I>)  cum(<I>;<?>)  seq(<?>)  rank(<?>)  ranki(<?>;<B>)  iterate(~~+<I>,0;<?>)
          iterate(if(<B>,~~+1,0),0)  #  #  #  (#%3)
          """);

  /** Keys whose type changes from member to member, though values of both types may be equal. */
  static final String[] MIXED_KEYS =
      lines(
          """
          if(<B>,<I>,string(<I>))  if(<B>,<I>*5,string(<I>*5))  if(<B>,<M>,float(<M>))  if(<B>,<M>,<I>)
          if(<B>,<D>,datetime(long(<D>)))  if(<I>%5==3,"z",<I>*5)  if(<I>%7==5,"4",<I>*5)
          """);

  /** These loop over a sequence. */
  static String[] summaries(Scalar kind) {
    return switch (kind) {
      case INT -> INT_SUMMARIES;
      case LONG, NUMBER, MONEY -> SUMS;
      case REAL -> MEANS;
      case BOOL -> TESTS;
      case TEXT -> JOINED;
      default -> EXTREMES;
    };
  }

  static String[] operations(Scalar kind) {
    return switch (kind) {
      case INT -> INTS;
      case LONG -> LONGS;
      case NUMBER -> NUMBERS;
      case MONEY -> AMOUNTS;
      case REAL -> REALS;
      case TEXT -> TEXTS;
      case DATE -> DATES;
      default -> BOOLS;
    };
  }

  static String[] literals(Scalar kind) {
    return switch (kind) {
      case INT -> INT_VALUES;
      case LONG -> LONG_VALUES;
      case NUMBER -> NUMBER_VALUES;
      case MONEY -> MONEY_VALUES;
      case REAL -> REAL_VALUES;
      case TEXT -> TEXT_VALUES;
      case DATE -> DATE_VALUES;
      default -> BOOL_VALUES;
    };
  }

  /**
   * The values of a payment's amount {@code m}, wall-clock time {@code t} or instant {@code z}, as
   * text. Some instants share a wall-clock time, in the hour that the referee's zone repeats.
   */
  static String[] spellings(String field) {
    return lines(
        switch (field) {
          case "m" -> "19.99  19.99  0.07  0.10  2  2.00  -4.125  0  1250.5  0.01";
          case "t" ->
              """
              2024-02-29 13:05:09  2024-02-29 13:05:09.000001  2024-02-29 13:05:09.000002
              2024-03-01 00:00:00  1969-12-31 23:59:59.999999  2024-02-29 23:59:59.5
              """;
          default ->
              """
              2024-10-27T00:30:00Z  2024-10-27T01:30:00Z  2024-10-27T02:30:00+01:00  2024-10-27T00:45:00.000001Z
              2024-02-29T23:30:00Z  2024-03-31T01:00:00Z  1969-12-31T23:59:59.999999Z
              """;
        });
  }

  /** Those values as expressions. */
  static String[] literals(String field) {
    String call = field.equals("m") ? "decimal" : "datetime";
    return Arrays.stream(spellings(field))
        .map(text -> Dice.OWN + call + "(\"" + text + "\")")
        .toArray(String[]::new);
  }

  /** The last two fill, and overflow, the 18 digits that a column holds unboxed. */
  private static final String[] MONEY_VALUES =
      with(
          literals("m"),
          lines("decimal(\"9999999999999999.99\")  decimal(\"-12345678901234567890.5\")"));

  private static final String[] INT_VALUES = lines("0  1  1  2  2  3  5  (-1)  (-4)  10");
  private static final String[] LONG_VALUES =
      lines(
          """
          7L  0L  §2147483647  §(-2147483647-1)  3000000000  §9007199254740993  §9007199254740992
          §(-9007199254740993)  §4611686018427387904  1
          """);
  private static final String[] NUMBER_VALUES =
      lines("0.5  1.0  2.0  2.5  (-1.25)  0.0  §(-0.0)  §1  §2  §0  7.75  §(0/0)");
  private static final String[] REAL_VALUES =
      lines("0.1  19.99  0.07  §1e18  3.3  (-2.5)  §inf()  §decimal(\"1.50\")");
  private static final String[] TEXT_VALUES =
      lines(
          "\"a\"  \"a\"  \"b\"  \"ab\"  \"B\"  \"\"  \"a b\"  \"é\"  \"pear\"  \"x12\"  §\"b (a b) a\"");
  private static final String[] DATE_VALUES =
      with(
          lines(
              """
          date("2024-02-29")  date("2024-03-01")  date("2023-12-31")  §date("1969-12-31")
          date("2024-01-31")  §datetime("2024-02-29 13:05:09")  §datetime("1969-12-31 23:59:59")
          """),
          new String[] {literals("t")[1], literals("z")[0], literals("z")[1]});
  private static final String[] BOOL_VALUES = lines("true  false");

  private static final String[] INTS =
      lines(
          """
          (<I>+<I>)  (<I>-<I>)  (<I>*<I>)  (<I>{+|-|*}<I>)  (<I>{%|\\}{2|3|§(-2)})  (-<I>)  (<L>%5)
          (<I>%3)  (<I>{%|\\}{2|3|4|5|<I>})  abs(<I>)  sign(<R>)  len(<T>)  {year|month|day|day@w}(<D>)
          {month@y|days|days@y}(<D>)  interval{|@m|@y|@w}(<D>,<D>)  pos{|@z|@c}(<T>,<T>)  §asc(<T>)
          cmp(<?>,<?>)  {and|or|xor}(<I>,<I>)  round(<I>,{0|-1})  count(<B>,<?>)  int(<I>/2)
          sum(<I>,<I>)  §(ifn(<D>,date(2024,1,1))-date(2024,3,1))  §between@b(<?>,<?>:<?>)  remainder(<I>,3)  §power(<I>)  (+<I>)
          [1,2,null,3].pos(<N>)  §age(<D>,date(2030,1,1))  §gcd(<I>,6)  §(<N>\\2)
          {[0,2,2,5]|[1]|[-1,0.0,2.5]|§[3,1,2]|§[null,2]}.pseg{|@r}(<N>)  [date(2024,1,31),date(2024,3,1)].pseg{|@r}(<D>)
          §{hour|minute|second}(datetime(<D>))  §(interval{@q|@s}(<D>,date(2024,3,1))%99)
          """);
  private static final String[] LONGS =
      lines(
          """
          (<L>{+|-}<L>)  (<L>{+|-|*}<I>)  (<L>{\\|%}{2|7|§(-1)})  (-<L>)  abs(<L>)  long(<D>)
          long(<I>)  {and|or|xor}(<L>,<I>)  §not(<L>)  §round(<L>,-1)  shift(long(<L>),{1|33})
          """);
  private static final String[] NUMBERS =
      lines(
          """
          (<N>+<N>)  (<N>-<N>)  (<N>*<N>)  (<N>{+|-|*}<I>)  (<N>/{2|4})  (-<N>)  abs(<N>)
          (<N>%{2|1.5})  {round|floor|ceil}(<N>)  float(<I>)  sum(<N>,<N>)  number(string(<I>))
          """);
  private static final String[] AMOUNTS =
      lines(
          """
          (<M>+<M>)  (<M>-<M>)  (<M>*<I>)  (ifn(<M>,decimal(1)){*|+|-}{0.15|19.99})  (<M>*<M>)  (-<M>)  abs(<M>)
          {round|floor|ceil}(<M>,{0|1|2})  decimal(<I>)  decimal(string(<M>))  sum(<M>,<M>)  (<M>%{2|7})
          """);
  private static final String[] REALS =
      lines(
          """
          (<R>{+|-|*}<R>)  §(<R>/<R>)  (<I>/3)  §(1/<N>)  §(<R>%<R>)  (-<R>)  sqrt(abs(<R>))
          §{ln|exp|sin|atan}(<R>)  §power(<N>,{2|0.5})  {round|floor|ceil}(<R>,{1|2|-1})  abs(<R>)
          avg(<N>,<N>)  float(<L>)  §(<R>\\{2|2.5})  §decimal(<I>)  §(1+string(<I>))
          §(<M>/{3|4|<M>})  §float(<M>)  §number(["$1,234.50","(4.25)","800.00-"](ifn(abs(<I>),0)%3+1))
          """);
  private static final String[] TEXTS =
      lines(
          """
          (<T>+<T>)  ("-"/<?>)  §(<T>/"_"/<?>)  {left|right}(<T>,{1|2|-1|§<I>})  mid(<T>,{1|2},{1|3})
          {upper|lower|trim}(<T>)  string(<?>)  concat(<?>,<T>)  replace(<T>,"a",<T>)
          string(<D>,"{yyyyMM|EEE|d/M}")  substr{|@l}(<T>,"a")  pad(ifn(<T>,""),"*",3)
          §string(<N>,"0.0")  <T>.split("a").m(1)  fill(<T>,2)  §(<T>/"',b").split(",").m(-1)
          §string(datetime(<D>),"{HH:mm:ss.SSSSSS|dd HH:mm}")
          """);
  private static final String[] DATES =
      lines(
          """
          §(ifn(<D>,date(2024,1,1)){+|-}(<I>%40))  elapse{|@m|@y}(ifn(<D>,date(2024,1,1)),{1|-1|12})
          pdate{|@m|@q|@y|@me|@qe|@we}(<D>)  date(2024,ifn(<I>%14,1),{1|31})  date(<D>)  date(string(<D>))
          §datetime(<D>)  §elapse@s(ifn(<D>,date(2024,1,1)),3600)  §datetime(long(<D>))
          §{date|datetime}(["2024-03-01T10:00:00","2024-10-27T02:30:00+02:00"](if(<B>,1,2)))
          """);
  private static final String[] BOOLS =
      lines(
          """
          (<?>{==|!=}<?>)  (<?>{<|<=|>|>=}<?>)  (<?>{<|<=|>|>=}<?>)  (<I>{<|>|>=|!=}<I>)  (<I>>1)
          (<N>{<|<=|==|>}<N>)  (<T>{==|!=}<T>)  (<B>&&<B>)  (<B>&&<B>)  (<B>||<B>)  (<?>&&<B>)  (!<B>)
          (!<?>)  (<?>{==|!=}null)  §(<?>==<I>)  §between{|@l|@r}(<?>,<?>:<?>)  between{|@l|@r}(<I>,1:3)  (<I>%2==0)
          like{|@c}(<T>,"{a*|*b|?|*a*|*B*|*É*|*e?r}")  [<?>,<?>].contain(<?>)  [1,2,null].contain(<N>)
          [0,1,2.5,3,7L].contain{|@b}(<R>)  ["","a","b","pear"].contain{|@b}(<T>)  to(2,40).contain(<N>)
          {ifnumber|ifstring|ifdate}(<?>)  {isalpha|isdigit|islower}(<T>)  {cand|cor}(<B>,<?>)
          deq{|@m|@y}(<D>,<D>)  §([<I>,<T>]{<|==}[<I>,<T>])  bool(<?>)  (limit!=0&&6\\limit><I>)
          §(<M>{==|<|<=|>}{19.99|0.07|0.1|2|<N>})  §[19.99,0.1,2].contain(<M>)  §(<B>=="{true|false}")
          §(<D>{==|<|>=}"{2024-02-29|2024-03-01|2024-02-29 13:05:09.000001}")
          """);

  private static final String[] INT_SUMMARIES =
      lines(
          """
          len()  len()  count(<B>)  count(<?>)  sum(<I>)  sum(<I>)  {min|max}(<I>)  icount(<I>)
          pselect{|@z|@0}(<B>)  {pmax|pmin}{|@z}(<?>)  iterate(~~+<I>,0)  §icount(<?>)  (<I>).pos({1|2|null})
          """);
  private static final String[] SUMS =
      lines("sum(<=>)  sum(<=>)  {min|max}(<=>)  §min@0(<=>)  (<=>).{sum|max|ifn}()");
  private static final String[] MEANS = lines("avg(<N>)  avg(<I>)  {min|max}(<R>)  median(,<N>)");
  private static final String[] TESTS =
      lines("§{cand|cor}(<B>)  (<I>).contain({1|2|null})  max(<B>)");
  private static final String[] EXTREMES = lines("{min|max}(<=>)  (<=>).{ifn|max}()");

  private static final String[] JOINED =
      lines("{min|max}(<T>)  (<T>).{ifn|max}()  (<?>).concat(\"-\")");

  private static String[] with(String[] some, String[] more) {
    return Stream.of(some, more).flatMap(Arrays::stream).toArray(String[]::new);
  }

  /** Splits at line ends and double spaces. */
  static String[] lines(String text) {
    return text.strip().split("\n|  ");
  }
}
