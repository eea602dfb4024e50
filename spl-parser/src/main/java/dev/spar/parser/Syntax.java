package dev.spar.parser;

import org.jspecify.annotations.Nullable;

/** An expression as it was written. Names get their meaning in the binder. */
public sealed interface Syntax {
  /** Where it stands, with any parentheses that enclose it. */
  Span span();

  <R> R accept(Visitor<R> visitor);

  /** Null, a Boolean, Integer, Long, Double or String. */
  record Literal(Span span, @Nullable Object value) implements Syntax {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.literal(this);
    }
  }

  /** A name or a cell address. A {@code 'quoted'} word is never an address. */
  record Word(Span span, String name, boolean quoted) implements Syntax {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.word(this);
    }
  }

  /** {@code #A1}, the round of a loop; or {@code #id}, which marks a key field. */
  record Marked(Span span, String name) implements Syntax {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.marked(this);
    }
  }

  /** A symbol; {@code number} is the digits after {@code #} or {@code ?}, else -1. */
  record Symbol(Span span, Kind kind, int number) implements Syntax {
    public enum Kind {
      /** {@code ~} */
      MEMBER,
      /** {@code ~~} */
      RUNNING_VALUE,
      /** {@code #} */
      POSITION,
      /** {@code #2} */
      FIELD_NUMBER,
      /** {@code @} */
      THIS_CELL,
      /** {@code ?} and {@code ?2} */
      ARGUMENT,
      /** {@code ??} */
      CODE_BLOCK
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.symbol(this);
    }
  }

  /** {@code [a,b]}; an item of two parts is a cell range. */
  record SequenceLiteral(Span span, Cascade members) implements Syntax {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.sequenceLiteral(this);
    }
  }

  /** {@code {name:x}}. */
  record RecordLiteral(Span span, Cascade fields) implements Syntax {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.recordLiteral(this);
    }
  }

  /** The operator is its text: {@code -}, {@code +} or {@code !}. */
  record Unary(Span span, String operator, Syntax operand) implements Syntax {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.unary(this);
    }
  }

  /** The operator is its text, the comma operator included. */
  record Binary(Span span, String operator, Syntax left, Syntax right) implements Syntax {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.binary(this);
    }
  }

  /** {@code t=x}, where the operator is empty, or {@code t+=x}, where it is {@code +}. */
  record Assignment(Span span, String operator, Syntax target, Syntax value) implements Syntax {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.assignment(this);
    }
  }

  /** {@code name@options(...)}. The name may turn out to be a cell or a variable. */
  record Call(Span span, Word name, String options, Cascade arguments) implements Syntax {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.call(this);
    }
  }

  /** {@code x.name@options(...)}; the name is empty in {@code x.(...)}. */
  record MemberCall(Span span, Syntax receiver, Word name, String options, Cascade arguments)
      implements Syntax {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.memberCall(this);
    }
  }

  /** {@code x.name}, {@code x.#2}, {@code x.~} or {@code x.#}: the member is a Word or Symbol. */
  record Dot(Span span, Syntax receiver, Syntax member) implements Syntax {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.dot(this);
    }
  }

  /** {@code x(...)}, where x is not a bare word. */
  record Index(Span span, Syntax target, Cascade positions) implements Syntax {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.index(this);
    }
  }

  /** {@code x[...]} or {@code x{...}}; in {@code A.F[1]} the target is {@code A.F}. */
  record Relative(Span span, Syntax target, Cascade offsets) implements Syntax {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.relative(this);
    }
  }

  /** A parameter that was left out. */
  record Omitted(Span span) implements Syntax {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.omitted(this);
    }
  }

  interface Visitor<R> {
    R literal(Literal node);

    R word(Word node);

    R marked(Marked node);

    R symbol(Symbol node);

    R sequenceLiteral(SequenceLiteral node);

    R recordLiteral(RecordLiteral node);

    R unary(Unary node);

    R binary(Binary node);

    R assignment(Assignment node);

    R call(Call node);

    R memberCall(MemberCall node);

    R dot(Dot node);

    R index(Index node);

    R relative(Relative node);

    R omitted(Omitted node);
  }
}
