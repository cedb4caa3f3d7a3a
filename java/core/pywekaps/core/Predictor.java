package pywekaps.core;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.Serializable;
import pywekaps.core.model.Model;

/** A model inside a MEKA model. Saved files name this class and its Stored, so neither may move. */
@SuppressWarnings("serial") // Serialised as a Stored, never field by field.
public final class Predictor implements Serializable {
  public final Model model;

  private Predictor(Model model) {
    this.model = model;
  }

  public static Predictor fromBytes(byte[] bytes) throws Exception {
    return new Predictor(Model.read(new DataInputStream(new ByteArrayInputStream(bytes))));
  }

  private Object writeReplace() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    model.write(new DataOutputStream(bytes));
    return new Stored(bytes.toByteArray());
  }

  private static final class Stored implements Serializable {
    private static final long serialVersionUID = 1L;

    private final byte[] bytes;

    Stored(byte[] bytes) {
      this.bytes = bytes;
    }

    private Object readResolve() throws InvalidObjectException {
      try {
        return fromBytes(bytes);
      } catch (Exception fault) {
        throw new InvalidObjectException(fault.getMessage());
      }
    }
  }
}
