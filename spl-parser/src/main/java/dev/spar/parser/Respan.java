package dev.spar.parser;

/** Copies a node with a wider span, that of the parentheses around it. */
record Respan(Span span) implements Syntax.Visitor<Syntax> {
  @Override
  public Syntax literal(Syntax.Literal node) {
    return new Syntax.Literal(span, node.value());
  }

  @Override
  public Syntax word(Syntax.Word node) {
    return new Syntax.Word(span, node.name(), node.quoted());
  }

  @Override
  public Syntax marked(Syntax.Marked node) {
    return new Syntax.Marked(span, node.name());
  }

  @Override
  public Syntax symbol(Syntax.Symbol node) {
    return new Syntax.Symbol(span, node.kind(), node.number());
  }

  @Override
  public Syntax sequenceLiteral(Syntax.SequenceLiteral node) {
    return new Syntax.SequenceLiteral(span, node.members());
  }

  @Override
  public Syntax recordLiteral(Syntax.RecordLiteral node) {
    return new Syntax.RecordLiteral(span, node.fields());
  }

  @Override
  public Syntax unary(Syntax.Unary node) {
    return new Syntax.Unary(span, node.operator(), node.operand());
  }

  @Override
  public Syntax binary(Syntax.Binary node) {
    return new Syntax.Binary(span, node.operator(), node.left(), node.right());
  }

  @Override
  public Syntax assignment(Syntax.Assignment node) {
    return new Syntax.Assignment(span, node.operator(), node.target(), node.value());
  }

  @Override
  public Syntax call(Syntax.Call node) {
    return new Syntax.Call(span, node.name(), node.options(), node.arguments());
  }

  @Override
  public Syntax memberCall(Syntax.MemberCall node) {
    return new Syntax.MemberCall(
        span, node.receiver(), node.name(), node.options(), node.arguments());
  }

  @Override
  public Syntax dot(Syntax.Dot node) {
    return new Syntax.Dot(span, node.receiver(), node.member());
  }

  @Override
  public Syntax index(Syntax.Index node) {
    return new Syntax.Index(span, node.target(), node.positions());
  }

  @Override
  public Syntax relative(Syntax.Relative node) {
    return new Syntax.Relative(span, node.target(), node.offsets());
  }

  @Override
  public Syntax omitted(Syntax.Omitted node) {
    return new Syntax.Omitted(span);
  }
}
