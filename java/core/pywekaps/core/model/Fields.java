package pywekaps.core.model;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import pywekaps.core.learn.Members;
import pywekaps.core.member.Member;
import pywekaps.core.runtime.JavaObjects;
import pywekaps.core.runtime.Wire;

/** A stored part of a model: its tag, and its values under their names in Python. */
final class Fields {
  final String tag;
  private final Map<String, Object> values = new LinkedHashMap<>();

  Fields(String tag) {
    this.tag = tag;
  }

  Fields with(String name, Object value) {
    values.put(name, value);
    return this;
  }

  boolean has(String name) {
    return values.containsKey(name);
  }

  <T> T get(String name, Class<T> type) {
    return type.cast(values.get(name));
  }

  double number(String name) {
    return get(name, Double.class);
  }

  int count(String name) {
    return (int) number(name);
  }

  boolean flag(String name) {
    return number(name) != 0;
  }

  int[] ints(String name) {
    return get(name, int[].class);
  }

  double[] doubles(String name) {
    return get(name, double[].class);
  }

  Fields part(String name) {
    return get(name, Fields.class);
  }

  /** The parts among its values, and in its lists. */
  Stream<Fields> parts() {
    return values.values().stream()
        .flatMap(v -> v instanceof Object[] ? Arrays.stream((Object[]) v) : Stream.of(v))
        .filter(Fields.class::isInstance)
        .map(Fields.class::cast);
  }

  /** A list, as an array of the given type. A matrix is the list of its rows. */
  <T> T[] list(String name, Class<T[]> type) {
    Object[] items = get(name, Object[].class);
    return Arrays.copyOf(items, items.length, type);
  }

  static Fields read(DataInputStream in, JavaObjects objects) throws Exception {
    return (Fields) readValue(in, objects);
  }

  private static Object readValue(DataInputStream in, JavaObjects objects) throws Exception {
    switch (in.readByte()) {
      case 'n':
        return in.readDouble();
      case 't':
        return Wire.readText(in);
      case 'b':
        return Wire.readBytes(in);
      case 'i':
        return Wire.readInts(in);
      case 'd':
        return Wire.readDoubles(in);
      case 'm':
        return Members.read(in, objects);
      case 'l':
        Object[] items = new Object[Wire.readCount(in)];
        for (int i = 0; i < items.length; i++) {
          items[i] = readValue(in, objects);
        }
        return items;
      case 'p':
        Fields part = new Fields(Wire.readText(in));
        for (int left = Wire.readCount(in); left > 0; left--) {
          part.with(Wire.readText(in), readValue(in, objects));
        }
        return part;
      default:
        throw new IOException("a value is of an unknown kind");
    }
  }

  /** Python needs the members {@code sized}, since it cannot tell where one ends. */
  void write(DataOutputStream out, boolean sized) throws IOException {
    out.writeByte('p');
    Wire.writeText(out, tag);
    out.writeInt(values.size());
    for (Map.Entry<String, Object> field : values.entrySet()) {
      Wire.writeText(out, field.getKey());
      writeValue(out, field.getValue(), sized);
    }
  }

  private static void writeValue(DataOutputStream out, Object value, boolean sized)
      throws IOException {
    if (value instanceof Double) {
      out.writeByte('n');
      out.writeDouble((Double) value);
    } else if (value instanceof String) {
      out.writeByte('t');
      Wire.writeText(out, (String) value);
    } else if (value instanceof byte[]) {
      out.writeByte('b');
      Wire.writeBytes(out, (byte[]) value);
    } else if (value instanceof int[]) {
      out.writeByte('i');
      Wire.writeInts(out, (int[]) value);
    } else if (value instanceof double[]) {
      out.writeByte('d');
      Wire.writeDoubles(out, (double[]) value);
    } else if (value instanceof Member) {
      out.writeByte('m');
      if (sized) {
        Wire.writeBytes(out, Members.toBytes((Member) value));
      } else {
        Members.write(out, (Member) value);
      }
    } else if (value instanceof Object[]) {
      out.writeByte('l');
      out.writeInt(((Object[]) value).length);
      for (Object item : (Object[]) value) {
        writeValue(out, item, sized);
      }
    } else {
      ((Fields) value).write(out, sized);
    }
  }
}
