/// serde has impls for arrays of up to 32 elements. These types write longer ones the same way.
pub(super) mod for_serde {
    use super::{Padded, Trimmed};
    use ::core::{fmt, marker::PhantomData};
    use ::serde::de::{self, Deserialize, Deserializer, SeqAccess, Visitor};
    use ::serde::ser::{Serialize, SerializeStruct, SerializeTuple, Serializer};

    /// A way to write a `T`.
    pub trait Writes<T> {
        fn write<S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error>;
    }

    /// A way to read a `T`.
    pub trait Reads<'de, T> {
        fn read<D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error>;
    }

    /// What `#[serde(with = "...")]` names.
    pub struct With<Way>(Way);

    impl<Way> With<Way> {
        pub fn serialize<T, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error>
        where
            Way: Writes<T>,
        {
            Way::write(value, serializer)
        }

        pub fn deserialize<'de, T, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error>
        where
            Way: Reads<'de, T>,
        {
            Way::read(deserializer)
        }
    }

    /// A value that is written or read in this way.
    #[derive(Clone, Copy)]
    pub struct Handled<T, Way>(T, PhantomData<Way>);

    impl<T, Way: Writes<T>> Serialize for Handled<&T, Way> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            Way::write(self.0, serializer)
        }
    }

    impl<'de, T, Way: Reads<'de, T>> Deserialize<'de> for Handled<T, Way> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            Ok(Self(Way::read(deserializer)?, PhantomData))
        }
    }

    /// By the type's own impls.
    #[derive(Clone, Copy)]
    pub struct Itself;

    impl<T: Serialize> Writes<T> for Itself {
        fn write<S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
            value.serialize(serializer)
        }
    }

    impl<'de, T: Deserialize<'de>> Reads<'de, T> for Itself {
        fn read<D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
            T::deserialize(deserializer)
        }
    }

    /// As a tuple of an array's elements.
    #[derive(Clone, Copy)]
    pub struct InArray<Way>(Way);

    impl<T, Way: Writes<T>, const N: usize> Writes<[T; N]> for InArray<Way> {
        fn write<S: Serializer>(array: &[T; N], serializer: S) -> Result<S::Ok, S::Error> {
            let mut tuple = serializer.serialize_tuple(N)?;
            for element in array {
                tuple.serialize_element(&Handled(element, PhantomData::<Way>))?;
            }
            tuple.end()
        }
    }

    impl<'de, T: Copy, Way: Reads<'de, T>, const N: usize> Reads<'de, [T; N]> for InArray<Way> {
        fn read<D: Deserializer<'de>>(deserializer: D) -> Result<[T; N], D::Error> {
            let elements = Elements {
                length: N,
                fill: |first| [first; N],
                set: |array, index, value| array[index] = value,
                way: PhantomData::<Way>,
            };
            deserializer.deserialize_tuple(N, elements)
        }
    }

    /// As a tuple of the elements of a `Trimmed`.
    #[derive(Clone, Copy)]
    pub struct InTrimmed<Way>(Way);

    impl<T: Copy, Way: Writes<T>, const PAD: usize, const HEAD: usize> Writes<Trimmed<T, PAD, HEAD>>
        for InTrimmed<Way>
    {
        fn write<S: Serializer>(
            array: &Trimmed<T, PAD, HEAD>,
            serializer: S,
        ) -> Result<S::Ok, S::Error> {
            let mut tuple = serializer.serialize_tuple(HEAD + 1)?;
            for index in 0..=HEAD {
                tuple.serialize_element(&Handled(&array.get(index), PhantomData::<Way>))?;
            }
            tuple.end()
        }
    }

    impl<'de, T: Copy, Way: Reads<'de, T>, const PAD: usize, const HEAD: usize>
        Reads<'de, Trimmed<T, PAD, HEAD>> for InTrimmed<Way>
    {
        fn read<D: Deserializer<'de>>(deserializer: D) -> Result<Trimmed<T, PAD, HEAD>, D::Error> {
            let elements = Elements {
                length: HEAD + 1,
                fill: |first| Trimmed { head: [Padded::new(first); HEAD], last: first },
                set: Trimmed::set,
                way: PhantomData::<Way>,
            };
            deserializer.deserialize_tuple(HEAD + 1, elements)
        }
    }

    impl<T: Copy + Serialize, const PAD: usize, const HEAD: usize> Serialize for Trimmed<T, PAD, HEAD> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            InTrimmed::<Itself>::write(self, serializer)
        }
    }

    impl<'de, T: Copy + Deserialize<'de>, const PAD: usize, const HEAD: usize> Deserialize<'de>
        for Trimmed<T, PAD, HEAD>
    {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            InTrimmed::<Itself>::read(deserializer)
        }
    }

    /// As `Padded` derives it.
    #[derive(Clone, Copy)]
    pub struct InPadded<Way>(Way);

    impl<T: Copy, Way: Writes<T>, const PAD: usize> Writes<Padded<T, PAD>> for InPadded<Way> {
        fn write<S: Serializer>(padded: &Padded<T, PAD>, serializer: S) -> Result<S::Ok, S::Error> {
            let mut fields = serializer.serialize_struct("Padded", 1)?;
            fields.serialize_field("value", &Handled(&padded.get(), PhantomData::<Way>))?;
            fields.end()
        }
    }

    impl<'de, T: Copy, Way: Copy, const PAD: usize> Reads<'de, Padded<T, PAD>> for InPadded<Way>
    where
        Padded<Handled<T, Way>, PAD>: Deserialize<'de>,
    {
        fn read<D: Deserializer<'de>>(deserializer: D) -> Result<Padded<T, PAD>, D::Error> {
            Ok(Padded::new(Padded::<Handled<T, Way>, PAD>::deserialize(deserializer)?.get().0))
        }
    }

    /// Reads an array `A`, which starts as copies of its first element.
    struct Elements<A, T, Way> {
        length: usize,
        fill: fn(T) -> A,
        set: fn(&mut A, usize, T),
        way: PhantomData<Way>,
    }

    impl<'de, A, T, Way: Reads<'de, T>> Visitor<'de> for Elements<A, T, Way> {
        type Value = A;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, "an array of length {}", self.length)
        }

        fn visit_seq<S: SeqAccess<'de>>(self, mut elements: S) -> Result<A, S::Error> {
            let mut next = |index| match elements.next_element::<Handled<T, Way>>()? {
                Some(element) => Ok(element.0),
                None => Err(de::Error::invalid_length(index, &self)),
            };
            let mut array = (self.fill)(next(0)?);
            for index in 1..self.length {
                (self.set)(&mut array, index, next(index)?);
            }
            Ok(array)
        }
    }
}
