package dev.spar.parser;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Prints a tree so that its shape shows: every operator in parentheses, leaves by their kind. */
final class TreeText implements Syntax.Visitor<String> {
  static String of(Syntax node) {
    return node.accept(new TreeText());
  }

  static String of(Cascade cascade) {
    return join(
        cascade.sections(),
        ";",
        section -> join(section.items(), ",", item -> join(item.parts(), ":", TreeText::of)));
  }

  private static <T> String join(List<T> list, String separator, Function<T, String> text) {
    return list.stream().map(text).collect(Collectors.joining(separator));
  }

  @Override
  public String literal(Syntax.Literal node) {
    Object value = node.value();
    if (value instanceof String) {
      return "\"" + value + "\"";
    }
    return value instanceof Long ? value + "L" : String.valueOf(value);
  }

  @Override
  public String word(Syntax.Word node) {
    return node.quoted() ? "'" + node.name() + "'" : "<" + node.name() + ">";
  }

  @Override
  public String marked(Syntax.Marked node) {
    return "marked<" + node.name() + ">";
  }

  @Override
  public String symbol(Syntax.Symbol node) {
    return node.kind() + (node.number() < 0 ? "" : "" + node.number());
  }

  @Override
  public String sequenceLiteral(Syntax.SequenceLiteral node) {
    return "[" + of(node.members()) + "]";
  }

  @Override
  public String recordLiteral(Syntax.RecordLiteral node) {
    return "{" + of(node.fields()) + "}";
  }

  @Override
  public String unary(Syntax.Unary node) {
    return "(" + node.operator() + of(node.operand()) + ")";
  }

  @Override
  public String binary(Syntax.Binary node) {
    return "(" + of(node.left()) + " " + node.operator() + " " + of(node.right()) + ")";
  }

  @Override
  public String assignment(Syntax.Assignment node) {
    return "(" + of(node.target()) + " " + node.operator() + ":= " + of(node.value()) + ")";
  }

  @Override
  public String call(Syntax.Call node) {
    return invocation(node.name(), node.options(), node.arguments());
  }

  @Override
  public String memberCall(Syntax.MemberCall node) {
    return of(node.receiver()) + "." + invocation(node.name(), node.options(), node.arguments());
  }

  private static String invocation(Syntax.Word name, String options, Cascade arguments) {
    return of(name) + (options.isEmpty() ? "" : "@" + options) + "(" + of(arguments) + ")";
  }

  @Override
  public String dot(Syntax.Dot node) {
    return of(node.receiver()) + "." + of(node.member());
  }

  @Override
  public String index(Syntax.Index node) {
    return of(node.target()) + " at(" + of(node.positions()) + ")";
  }

  @Override
  public String relative(Syntax.Relative node) {
    return of(node.target()) + " near(" + of(node.offsets()) + ")";
  }

  @Override
  public String omitted(Syntax.Omitted node) {
    return "_";
  }
}
